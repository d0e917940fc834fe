#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "core/log.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

bool colour_wanted = false;

spdlog::logger make_logger() {
  const bool colour = colour_wanted && is_terminal(Stream::err);
  spdlog::logger logger("cudaenv",
                        std::make_shared<spdlog::sinks::stderr_color_sink_mt>(
                            colour ? spdlog::color_mode::always : spdlog::color_mode::never));
  logger.set_pattern("%^%n%$%v");
  logger.set_level(spdlog::level::debug);
  return logger;
}

void write(log::Level level, const std::string& text) {
  // Made on first use, since most commands say nothing.
  static spdlog::logger logger = make_logger();
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  // The pattern supplies the program's name, in the level's colour.
  const std::string rest = text.substr(logger.name().size());
  logger.log(levels.at(static_cast<size_t>(level)), spdlog::string_view_t(rest));
}

}  // namespace

void start_console(const Variables& variables) {
  colour_wanted = variables.get("NO_COLOR").empty() && variables.get("TERM") != "dumb";
  log::start(variables, write);
}

}  // namespace cudaenv
