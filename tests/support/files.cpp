#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace sconce::test {

TempFolder::TempFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "sconce-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& name, std::string_view content) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

std::string readText(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::filesystem::path sharedFolder() {
    const char* folder = std::getenv("SCONCE_DATA");
    return std::filesystem::absolute(folder != nullptr ? folder : "../shared");
}

}  // namespace sconce::test
