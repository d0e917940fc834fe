#include "cli/app.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace cudaenv::test {

TEST_CASE("an index that a command holds is kept when the root is read again") {
  const Scratch scratch;
  Context context{{scratch.path("root")}, {}};
  context.variables.set("CUDAENV_SYSROOT", scratch.path("system"));
  App app(context);
  const Index& held = app.index();
  const Index& later = app.update();
  CHECK(&later == &app.index());
  CHECK(&later != &held);
}

}  // namespace cudaenv::test
