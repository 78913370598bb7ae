#include "formats/import/blend/blender_process.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/common/files.hpp"
#include "sconce/error.hpp"

extern char** environ;

namespace sconce {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool isProgram(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

// `place` is the program, its folder, or a macOS bundle.
std::optional<fs::path> blenderAt(const fs::path& place) {
    for (const fs::path& path : {place, place / "blender", place / "Contents/MacOS/Blender"}) {
        if (isProgram(path)) return fs::absolute(path);
    }
    return std::nullopt;
}

std::optional<fs::path> findOnPath(const std::string& name) {
    std::istringstream folders(variable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (folder.starts_with('/') && isProgram(fs::path(folder) / name)) return fs::path(folder) / name;
    }
    return std::nullopt;
}

std::optional<fs::path> findBlender() {
    if (const std::string named = variable("SCONCE_BLENDER"); !named.empty()) {
        if (auto found = named.find('/') == std::string::npos ? findOnPath(named) : std::nullopt) return found;
        if (auto found = blenderAt(named)) return found;
        throw Error("SCONCE_BLENDER names " + named + ", which is not a program; get Blender from blender.org");
    }
    if (auto found = findOnPath("blender")) return found;
    const fs::path home = fs::path("/") / variable("HOME");
    for (const fs::path& folder : {fs::path("/snap/bin"), fs::path("/Applications"), home / "Applications",
                                   fs::path("/opt"), home, home / ".local/share/Steam/steamapps/common"}) {
        std::set<fs::path, std::greater<>> places;  // A download has its version in its name, so the newest is first.
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
            const std::string name = lowerCase(utf8Of(entry.path().filename()));
            const bool fits = name == "blender" || (name.starts_with("blender") && entry.is_directory(error));
            if (fits) places.insert(entry.path());
        }
        for (const fs::path& place : places) {
            if (auto found = blenderAt(place)) return found;
        }
    }
    return std::nullopt;
}

std::vector<std::string> environmentFor(const fs::path& blender, const fs::path& scratch) {
    // A distribution's Blender takes its Python's library from beside the first Python on the PATH, be it conda's.
    const std::string path = utf8Of(fs::canonical(blender).parent_path()) + ":" + variable("PATH");
    std::vector<std::string> settings{"PATH=" + path, "TMPDIR=" + utf8Of(scratch), "TMP=" + utf8Of(scratch)};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view setting = *entry, name = setting.substr(0, setting.find('='));
        if (name != "PATH" && name != "TMPDIR" && name != "TMP" && !name.starts_with("PYTHON"))
            settings.emplace_back(setting);
    }
    return settings;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
    return pointers;
}

}  // namespace

std::optional<BlenderRun> runBlender(const std::vector<BlenderArgument>& arguments, const fs::path& scratch) {
    const std::optional<fs::path> blender = findBlender();
    if (!blender) return std::nullopt;
    std::vector<std::string> words{utf8Of(*blender)}, environment = environmentFor(*blender, scratch);
    for (const BlenderArgument& argument : arguments)
        words.push_back(std::visit([](const auto& text) { return std::string(text); }, argument));

    const fs::path log = scratch / "blender.log";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int failure = posix_spawn(&child, blender->c_str(), &actions, nullptr, pointersTo(words).data(),
                                    pointersTo(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw Error(words[0] + " cannot be started: " + std::generic_category().message(failure));

    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    std::ostringstream output;
    output << std::ifstream(log).rdbuf();
    return BlenderRun{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.str()};
}

}  // namespace sconce
