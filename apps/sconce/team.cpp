#include "team.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#ifdef SCONCE_MPI
#include <mpi.h>
#endif

namespace sconce::app {
namespace {

// Starting MPI takes a good part of a second, so it is done only for a process that mpirun or Slurm's srun started.
bool wasLaunchedInTeam() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
        if (const char* size = std::getenv(name)) return std::atoi(size) > 1;
    }
    return std::getenv("PMIX_RANK") != nullptr;
}

#ifdef SCONCE_MPI

// Every exchange also says whether its sender has failed, so that one failure ends all the processes in good order.
class MpiTeam : public BakeTeam {
public:
    MpiTeam() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }
    ~MpiTeam() override { MPI_Finalize(); }

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    std::vector<Bytes> exchange(Bytes own) override {
        std::vector<Bytes> all = swap(std::move(own), false);
        if (failure_) throw Error(*failure_);
        return all;
    }

    /// The error of the first process that failed, once all know of it.
    std::string fail(const std::string& message) {
        if (!failure_) swap(Bytes(message.begin(), message.end()), true);
        return failure_.value_or(message);
    }

private:
    struct Header {
        std::uint64_t size;
        std::uint64_t failed;
    };

    std::vector<Bytes> swap(Bytes own, bool failed) {
        constexpr std::size_t kLargestMessage = 1 << 30;  // MPI counts in ints.
        const Header header{own.size(), failed ? 1U : 0U};
        std::vector<Header> headers(size_);
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallgather(&header, 2, MPI_UINT64_T, headers.data(), 2, MPI_UINT64_T, MPI_COMM_WORLD, &request);
        if (!await(request, failed)) {
            std::fprintf(stderr, "error: %s\n", std::string(own.begin(), own.end()).c_str());
            MPI_Abort(MPI_COMM_WORLD, 1);
        }

        std::vector<Bytes> all(size_);
        all[rank_] = std::move(own);
        for (int sender = 0; sender < size_; ++sender) {
            Bytes& bytes = all[sender];
            bytes.resize(headers[sender].size);
            for (std::size_t first = 0; first < bytes.size(); first += kLargestMessage) {
                const auto count = static_cast<int>(std::min(kLargestMessage, bytes.size() - first));
                MPI_Bcast(&bytes[first], count, MPI_BYTE, sender, MPI_COMM_WORLD);
            }
            if (headers[sender].failed != 0 && !failure_) failure_.emplace(bytes.begin(), bytes.end());
        }
        return all;
    }

    // MPI_Wait would spin, on a core that a slower process may need. One that has failed does not wait out a long
    // stage.
    static bool await(MPI_Request& request, bool impatient) {
        using namespace std::chrono_literals;
        const auto deadline = std::chrono::steady_clock::now() + 10s;
        for (int done = 0; !impatient || std::chrono::steady_clock::now() < deadline;) {
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            if (done != 0) return true;
            std::this_thread::sleep_for(200us);
        }
        return false;
    }

    int rank_ = 0;
    int size_ = 1;
    std::optional<std::string> failure_;
};

void runUnderMpi(const std::function<void(BakeTeam*)>& work) {
    MpiTeam team;
    try {
        work(&team);
        team.exchange({});  // The first process may yet fail to save the level.
    } catch (const std::exception& error) {
        const std::string message = team.fail(error.what());
        if (team.rank() == 0) throw Error(message);
    }
}

#else

void runUnderMpi(const std::function<void(BakeTeam*)>& /*work*/) {
    throw Error("this sconce was built without MPI; install Open MPI (libopenmpi-dev) and build it again");
}

#endif

}  // namespace

void runInTeam(const std::function<void(BakeTeam*)>& work) {
    if (wasLaunchedInTeam()) return runUnderMpi(work);
    work(nullptr);
}

}  // namespace sconce::app
