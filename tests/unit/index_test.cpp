#include "core/index.hpp"
#include "support/catch.hpp"
#include "support/sample_index.hpp"

namespace cudaenv::test {
namespace {

std::string chosen(const Index& index, const char* request) {
  const Entry* found = index.find(parse_request(request));
  return found != nullptr ? found->name : "nothing";
}

}  // namespace

TEST_CASE("a prefix selects the newest toolkit, by number") {
  Index index{{"/r"}};
  index.entries = {entry("12.9", {12, 9, 86}), entry("12.10", {12, 10, 5}),
                   entry("12.4", {12, 4, 99}, Standing::discovered, "12.4.0"),
                   entry("12.4.1", {12, 4, 131}, Standing::installed, "12.4.1"),
                   entry("13.0", {13, 0, 88}, Standing::incidental)};
  CHECK(chosen(index, "12") == "12.10");
  CHECK(chosen(index, "12.1") == "nothing");
  CHECK(chosen(index, "12.4") == "12.4.1");
  CHECK(chosen(index, "12.4.0") == "12.4");
  CHECK(chosen(index, "12.4.99") == "12.4");
  CHECK(chosen(index, "home:12.4") == "12.4");
  CHECK(chosen(index, "latest") == "12.10");
  CHECK(chosen(index, "13") == "13.0");
  for (const auto& each : index.entries) {
    CHECK(index.find(parse_request(index.request_for(each).str())) == &each);
  }
}

TEST_CASE("ties go to installed, then linked, then discovered") {
  Index index{{"/r"}};
  index.entries = {entry("12.4", {12, 4, 131}), entry("mine", {12, 4, 131}, Standing::linked)};
  CHECK(chosen(index, "12.4") == "mine");
  index.entries.push_back(entry("12.4.1", {12, 4, 131}, Standing::installed));
  CHECK(chosen(index, "12.4") == "12.4.1");
}

TEST_CASE("an index reads back whole or not at all") {
  Index index = sample_index();
  for (auto& each : index.entries) each.here.reset();
  const std::string text = serialize(index);
  CHECK(parse_index(index.root, text, "f").value_or(Index{}).entries == index.entries);
  for (size_t length = 0; length < text.size(); ++length) {
    REQUIRE_FALSE(parse_index(index.root, text.substr(0, length), "f"));
  }
  CHECK(contains(error_of([&] { parse_index(index.root, "cudaenv-index 3\n", "f"); }),
                 "f has format 3, from a later release"));
}

}  // namespace cudaenv::test
