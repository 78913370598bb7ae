#pragma once

#include <memory>
#include <thread>

#include "../arguments.hpp"
#include "file_watch.hpp"
#include "sconce/bake.hpp"
#include "sconce/load.hpp"

namespace sconce::app {

/// Loads and bakes levels on another thread, so that the window goes on drawing.
class Backstage {
public:
    struct Order {
        InputArguments input;
        bool showUnbaked = true;      ///< Otherwise the first scene to come back is the first that has baked light.
        std::optional<Quality> bake;  ///< Not for a level that is baked already.
    };

    /// What has happened since the last look.
    struct News {
        std::optional<Scene> scene;
        std::string light;  ///< How that is lit, in a word or two.
        std::optional<FileWatch> files;
        std::string error;
        std::string stage;  ///< What is being done now; empty once all is done.
        float fraction = 0;
    };

    static constexpr const char* kFromFolder = "from the folder";  ///< The light of a level that came baked.

    explicit Backstage(const TextureSupport& support);
    ~Backstage();

    /// Drops whatever was being done, without waiting for it.
    void start(const Order& order);
    void cancel();
    /// Returns once there is a scene to take, nothing more is being done, or it is that late.
    void waitForScene(std::chrono::steady_clock::time_point deadline);
    News takeNews();

private:
    class MemoryStore;
    struct Errand;

    void fulfil(const Order& order, Errand& errand);
    void bakeProgressively(Scene scene, Quality quality, Errand& errand);

    TextureSupport support_;
    std::unique_ptr<MemoryStore> roughStore_, fineStore_;
    std::shared_ptr<Errand> errand_;
    std::jthread thread_;
};

}  // namespace sconce::app
