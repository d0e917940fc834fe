#include "core/log.hpp"

#include "platform/process.hpp"

namespace cudaenv::log {
namespace {

bool show_debug = false;
Sink chosen_sink = nullptr;

}  // namespace

std::string printable(std::string text) {
  for (char& c : text) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7f') c = '?';
  }
  return text;
}

void start(const Variables& variables, Sink sink) {
  show_debug = lower(variables.get("CUDAENV_LOG")) == "debug";
  chosen_sink = sink;
}

bool debugging() {
  return show_debug;
}

void write(Level level, std::string_view message, std::string_view hint) {
  std::string text = "cudaenv: ";
  if (level == Level::debug) text += "debug: ";
  if (level == Level::warning) text += "warning: ";
  text += replace_all(message, "\n", "\n  ");
  if (!hint.empty()) text += cat("\n  hint: ", hint);
  text = printable(std::move(text));
  if (chosen_sink != nullptr) {
    chosen_sink(level, text);
  } else {
    write_to(Stream::err, text + "\n");
  }
}

}  // namespace cudaenv::log
