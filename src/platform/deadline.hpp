#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <thread>

namespace cudaenv {

/// The result of `work`, or nothing if it is late. A call on a dead mount never returns, so `work`
/// runs in a thread that can be left behind, and has to own all that it uses.
template <typename Work>
auto finish_by(std::chrono::steady_clock::time_point deadline, Work work)
    -> std::optional<decltype(work())> {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto result = task.get_future();
  std::thread thread(std::move(task));
  if (result.wait_until(deadline) != std::future_status::ready) {
    thread.detach();
    return std::nullopt;
  }
  // With MinGW's threads, detaching one just as it ends can crash the next.
  thread.join();
  return result.get();
}

}  // namespace cudaenv
