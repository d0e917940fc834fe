// The least that a launcher can do, for the benchmark: starts the program in TOOL and waits for it.
#include <windows.h>

int main() {
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION child{};
  if (::CreateProcessW(_wgetenv(L"TOOL"), ::GetCommandLineW(), nullptr, nullptr, TRUE, 0, nullptr,
                       nullptr, &startup, &child) == 0) {
    return 1;
  }
  ::WaitForSingleObject(child.hProcess, INFINITE);
  return 0;
}
