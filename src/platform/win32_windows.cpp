#include "platform/win32_windows.hpp"

#include "platform/path.hpp"

namespace cudaenv {

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the size is passed, as an int
std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  if (size > 0) {
    wide.resize(static_cast<size_t>(
        ::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  }
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(text.size() * 3, '\0');
  const int size = static_cast<int>(text.size());
  if (size > 0) {
    bytes.resize(static_cast<size_t>(::WideCharToMultiByte(
        CP_UTF8, 0, text.data(), size, bytes.data(), size * 3, nullptr, nullptr)));
  }
  return bytes;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

std::wstring wide_path(const std::string& path) {
  constexpr size_t longest_plain = 240;
  if (path.size() <= longest_plain || !is_absolute(path)) return widen(path);
  const std::string normal = normalize(path);
  return widen(normal[1] == ':' ? cat("\\\\?\\", normal) : cat("\\\\?\\UNC", normal.substr(1)));
}

Handle open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  return Handle(::CreateFileW(wide_path(path).c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

Started start_process(const Invocation& invocation, const std::string& command_line,
                      const std::string& directory, HANDLE in, HANDLE out, HANDLE err) {
  Strings entries = invocation.variables.entries();
  std::ranges::sort(entries, {}, [](const std::string& entry) { return lower(entry); });
  std::wstring block = widen(join(entries, std::string_view("\0", 1))) + L'\0';

  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = in;
  startup.hStdOutput = out;
  startup.hStdError = err;
  for (HANDLE stream : {in, out, err}) {
    ::SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }

  // Grandchildren stay outside the job: cl.exe starts a PDB server that parallel compiles share.
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

  PROCESS_INFORMATION started{};
  if (::CreateProcessW(widen(invocation.program).c_str(), widen(command_line).data(), nullptr,
                       nullptr, TRUE, CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, block.data(),
                       directory.empty() ? nullptr : widen(directory).c_str(), &startup,
                       &started) == 0) {
    return {Handle(), Handle()};
  }
  const Handle thread(started.hThread);
  ::AssignProcessToJobObject(job.get(), started.hProcess);
  ::ResumeThread(thread.get());
  return {Handle(started.hProcess), std::move(job)};
}

}  // namespace cudaenv
