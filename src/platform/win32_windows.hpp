#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>
#include <utility>

#include "platform/process.hpp"

// Private to the Windows files of this directory.
namespace cudaenv {

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// A path for the file functions, which take long ones only with a prefix.
std::wstring wide_path(const std::string& path);

class Handle {
 public:
  explicit Handle(HANDLE handle = nullptr)
      : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() {
    // Closing must not disturb the cause of a failure that is about to be reported.
    const DWORD error = ::GetLastError();
    if (handle_ != nullptr) ::CloseHandle(handle_);
    ::SetLastError(error);
  }

  [[nodiscard]] HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  HANDLE handle_;
};

/// Lets others rename and delete the file meanwhile. Opens directories too.
Handle open_file(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                 DWORD flags = 0);

/// A process that ends when `job` is closed, as it is when this process ends in any way.
struct Started {
  Handle process;
  Handle job;
};

/// No process if it cannot be started; `last_error` says why.
Started start_process(const Invocation& invocation, const std::string& command_line,
                      const std::string& directory, HANDLE in, HANDLE out, HANDLE err);

}  // namespace cudaenv
