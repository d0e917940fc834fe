#include "install/progress.hpp"

#include "core/log.hpp"
#include "install/plan.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

constexpr size_t line_width = 79;

std::string format_time(std::uint64_t seconds) {
  if (seconds < 100) return cat(std::to_string(seconds), " s");
  return cat(std::to_string((seconds + 30) / 60), " min");
}

/// Leaves the cursor at the start, so that a message replaces the line.
void overwrite_line(std::string text) {
  text.resize(line_width, ' ');
  write_to(Stream::err, text + "\r");
}

}  // namespace

Progress::Progress(size_t components, std::uint64_t bytes)
    : on_terminal_(is_terminal(Stream::err)), components_(components), total_(bytes) {}

Progress::~Progress() {
  if (on_terminal_) overwrite_line("");
}

void Progress::downloaded(const std::string& component, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t& before = present_.try_emplace(component, bytes).first->second;
  fetched_ += bytes - std::min(bytes, before);
  before = bytes;
  if (on_terminal_ && Clock::now() - drawn_ > std::chrono::milliseconds(100)) draw();
}

void Progress::unpacked(const std::string& component) {
  const std::scoped_lock lock(mutex_);
  ++unpacked_;
  if (on_terminal_) {
    draw();
  } else {
    log::info(
        cat("[", std::to_string(unpacked_), "/", std::to_string(components_), "] ", component));
  }
}

void Progress::draw() {
  drawn_ = Clock::now();
  std::uint64_t present = 0;
  for (const auto& [component, bytes] : present_) present += bytes;
  const double seconds = std::chrono::duration<double>(drawn_ - started_).count();
  const auto rate =
      static_cast<std::uint64_t>(static_cast<double>(fetched_) / std::max(seconds, 0.1));
  std::string text = format_size(present);
  if (total_ >= present) text += cat(" of ", format_size(total_));
  if (rate > 0 && present != total_) text += cat(", ", format_size(rate), "/s");
  if (rate > 0 && present < total_) {
    text += cat(", ", format_time((total_ - present) / rate), " left");
  }
  overwrite_line(
      cat(text, "; ", std::to_string(unpacked_), " of ", std::to_string(components_), " unpacked"));
}

}  // namespace cudaenv
