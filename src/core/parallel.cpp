#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace sconce {

void runJobs(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::vector<std::exception_ptr> failures(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                failures[index] = std::current_exception();
            }
        }
    };

    const std::size_t workerCount = std::min<std::size_t>(count, std::thread::hardware_concurrency());
    std::vector<std::thread> threads;
    threads.reserve(workerCount);
    try {
        while (threads.size() + 1 < workerCount) threads.emplace_back(work);
    } catch (const std::system_error&) {
        // A browser or a limit may refuse threads. This one then does their share.
    }
    work();
    for (std::thread& thread : threads) thread.join();
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

void runBands(int rows, const std::function<void(int first, int end)>& job) {
    constexpr int kRowsInBand = 256;
    runJobs((rows + kRowsInBand - 1) / kRowsInBand, [&](std::size_t band) {
        const int first = static_cast<int>(band) * kRowsInBand;
        job(first, std::min(first + kRowsInBand, rows));
    });
}

}  // namespace sconce
