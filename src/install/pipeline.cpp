#include "install/pipeline.hpp"

#include <atomic>
#include <numeric>
#include <thread>

#include "install/archive.hpp"
#include "install/cache.hpp"
#include "install/progress.hpp"
#include "install/runfile.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

/// Keeps the failure to report: the first, except that an unreachable server never hides another
/// failure, after which no other source may be tried.
class Failure {
 public:
  [[nodiscard]] bool happened() const { return happened_; }

  void record(bool is_unreachable) {
    const std::scoped_lock lock(mutex_);
    if (!error_ || (was_unreachable_ && !is_unreachable)) {
      error_ = std::current_exception();
      was_unreachable_ = is_unreachable;
    }
    happened_ = true;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> happened_ = false;
  std::exception_ptr error_;
  bool was_unreachable_ = false;
};

}  // namespace

Strings fetch_and_unpack(const InstallContext& install, const Components& components,
                         const std::string& scratch) {
  // The largest go first, so that no core is left alone with one at the end.
  std::vector<size_t> order(components.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t at) { return components[at].size; });

  Progress progress(components.size(), total_size(components),
                    !install.is_aside && is_terminal(Stream::err));
  Strings trees(components.size());
  Failure failure;
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t turn = next++; turn < order.size() && !failure.happened(); turn = next++) {
      const Component& component = components[order[turn]];
      try {
        const std::string file = fetch_verified(install, component, [&](std::uint64_t bytes) {
          progress.downloaded(component.name, bytes);
          return !failure.happened() && !install.is_given_up();
        });
        if (failure.happened()) return;
        const std::string place = join_path(scratch, component.name);
        trees[order[turn]] = component.name == runfile_component
                                 ? unpack_runfile(install, file, place)
                                 : unpack_archive(install, component, file, place);
        progress.unpacked(component.name);
      } catch (const Unreachable&) {
        failure.record(true);
      } catch (const GivenUp&) {
        return;  // because of another's failure
      } catch (const std::exception&) {
        failure.record(false);
      }
    }
  };
  {
    // More workers than cores, so that some download while the others unpack.
    std::vector<std::jthread> workers(std::clamp(std::thread::hardware_concurrency() + 2, 4U, 8U));
    for (auto& worker : workers) worker = std::jthread(work);
  }
  failure.rethrow();
  if (install.is_given_up()) throw GivenUp("the download was given up");
  return trees;
}

}  // namespace cudaenv
