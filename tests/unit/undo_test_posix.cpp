#include "shell/undo.hpp"
#include "support/catch.hpp"
#include "support/random_variables.hpp"
#include "support/sample_index.hpp"

namespace cudaenv::test {
namespace {

/// Applies a home, and returns what takes it back after a trip through a shell variable.
Undo enter(Variables& variables, const Libraries& libraries = compiler_libraries()) {
  const Index index = sample_index();
  const Changes changes = changes_for(index, "12.4", variables, libraries);
  const Undo undo(variables, changes, index);
  apply_changes(changes, variables);
  return Undo::decode(undo.encode());
}

}  // namespace

TEST_CASE("undoing restores any environment exactly") {
  Random random(5);
  for (int round = 0; round < 1500; ++round) {
    const Variables inherited = random_variables(random);
    Variables variables = inherited;
    enter(variables, random.below(2) == 0 ? compiler_libraries() : Libraries{}).revert(variables);
    REQUIRE(sorted(variables) == sorted(inherited));
  }
}

TEST_CASE("undoing keeps what the user changed meanwhile") {
  Variables variables({"PATH=/a:/nowhere/root/shims:/b:/gone", "CUDA_HOME=/old", "CUDA_PATH=/old",
                       "CPATH=/x:/nowhere/kit-10.0/include"});
  const Undo undo = enter(variables);
  variables.set("PATH", "/new:" + replace_all(variables.get("PATH"), ":/gone", ":/last"));
  variables.set("CPATH", "/y:" + variables.get("CPATH"));
  variables.set("LD_LIBRARY_PATH", variables.get("LD_LIBRARY_PATH") + ":/mine");
  variables.set("CUDA_PATH", "/mine");
  undo.revert(variables);
  CHECK(sorted(variables) == Strings{"CPATH=/y:/x:/nowhere/kit-10.0/include", "CUDA_HOME=/old",
                                     "CUDA_PATH=/mine", "LD_LIBRARY_PATH=/mine",
                                     "PATH=/new:/a:/nowhere/root/shims:/b:/last"});
}

TEST_CASE("a damaged or foreign record undoes nothing") {
  for (const char* text : {"", "2,CUDA_HOME,0,,unset,0", "1,CUDA_HOME,1", "1,x+3bid,1,v,unset,0",
                           "1,PATH,1,,0,999999999999,999999999999"}) {
    Variables variables;
    Undo::decode(text).revert(variables);
    CHECK(variables.entries().empty());
  }
}

}  // namespace cudaenv::test
