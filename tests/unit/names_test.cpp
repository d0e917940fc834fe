#include "support/catch.hpp"
#include "support/sample_index.hpp"
#include "toolkit/registration.hpp"

namespace cudaenv::test {

TEST_CASE("a name that would mislead is refused") {
  const auto refusal = [](const std::string& name) {
    return error_of([&] { check_name(name, {12, 4, 99}, "/nowhere/new", sample_index()); });
  };
  for (const char* name : {"../x", "system", "latest", "10.0", "12.4", "12", "cu124", "a b", ".x",
                           "sm_89", "home:12.4"}) {
    CHECK(contains(refusal(name), name));
  }
  for (const char* name : {"mine", "12.4-mine", "12.4.0"}) CHECK(refusal(name).empty());
}

TEST_CASE("an installed toolkit and its successors have one lineage") {
  CHECK(installed_name("/t/my_kit_1798215848014") == "my_kit");
  CHECK(lineage_of("/t/a_1798215848014") == lineage_of("/t/a_1798215999999"));
  for (const char* other : {"/t/a", "/t/a_2024", "/t/a_1798215848014_0", "/t_1798215848014/a"}) {
    CHECK_FALSE(installed_name(other));
    CHECK(lineage_of(other) == other);
  }
}

TEST_CASE("a request passes over what is not here, but not over storage that is failing") {
  using State = Availability::State;
  Index index{{"/r"}};
  index.entries = {entry("12.3", {12, 3, 107}), entry("12.9", {12, 9, 86})};
  for (const State state : {State::absent, State::excluded, State::denied, State::homeless,
                            State::failing, State::changed}) {
    index.entries[1].here = {state, "the cause"};
    const bool stops = state == State::failing || state == State::changed;
    CHECK(index.find(by_number({12})) == &index.entries[stops ? 1 : 0]);
  }
}

TEST_CASE("paths in the root follow its spelling") {
  Index index{{"/nfs/root"}, List({"/nfs/root", "/root"})};
  index.entries = {entry("12.4.1", {12, 4, 131}, Standing::installed)};
  index.entries[0].toolkit = "/nfs/root/toolkits/a";
  index.entries[0].watched = List({"/nfs/root/toolkits/a/bin", "/nfs/rooted"});
  const Entry read = parse_index({"/root"}, serialize(index), "f").value_or(index).entries.at(0);
  CHECK(read.toolkit == join_path("/root", "toolkits/a"));
  CHECK(read.watched.items() == Strings{join_path("/root", "toolkits/a/bin"), "/nfs/rooted"});
}

}  // namespace cudaenv::test
