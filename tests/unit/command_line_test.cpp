#include "platform/command_line.hpp"
#include "support/catch.hpp"

namespace cudaenv::test {
namespace {

Strings values(std::string_view line) {
  Strings found;
  for (const auto& word : split_command_line(line)) found.push_back(word.value);
  return found;
}

}  // namespace

TEST_CASE("a Windows command line splits as the C runtime splits it") {
  CHECK(values(R"("C:\a b\"x.exe  a\\b "c d"e "" \" \\"f g" "h""i" j\)") ==
        Strings{R"(C:\a b\x.exe)", R"(a\\b)", "c de", "", "\"", R"(\f g)", "h\"i", "j\\"});
}

TEST_CASE("any arguments survive being joined and split") {
  Random random(6);
  for (int round = 0; round < 3000; ++round) {
    Strings arguments(1 + random.below(4));
    for (auto& argument : arguments) {
      for (size_t count = random.below(6); count > 0; --count) {
        argument += random.pick<std::string>({"a", " ", "\t", "\"", "\\", "é"});
      }
    }
    arguments.front() = R"(C:\a b\x.exe)";
    REQUIRE(values(make_command_line(arguments)) == arguments);
  }
}

TEST_CASE("arguments that are passed on keep their spelling") {
  CHECK(make_command_line({"real", "-DA=b c", "x"}, "nvcc +12.4 -DA=\"b c\"\t x ") ==
        "\"real\" -DA=\"b c\"\t x ");
}

}  // namespace cudaenv::test
