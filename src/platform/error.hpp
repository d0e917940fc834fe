#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace cudaenv {

/// The one error type. The message says what failed and where the setting came from; further lines
/// of it are details. The hint says what to run.
class Error : public std::runtime_error {
 public:
  static constexpr int failure = 1;
  static constexpr int not_executable = 126;
  static constexpr int not_found = 127;

  explicit Error(const std::string& message, std::string hint = {}, int status = failure)
      : std::runtime_error(message), hint_(std::move(hint)), status_(status) {}

  [[nodiscard]] const std::string& hint() const { return hint_; }
  [[nodiscard]] int status() const { return status_; }

 private:
  std::string hint_;
  int status_;
};

}  // namespace cudaenv
