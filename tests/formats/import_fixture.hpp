#pragma once

#include <functional>

#include <gtest/gtest.h>

#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"
#include "support/near.hpp"

namespace sconce::test {

inline testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "no " << part << " in: " << text;
    }
    return testing::AssertionSuccess();
}

/// The message of the `Error` that `job` throws, which must be one line.
inline std::string errorOf(const std::function<void()>& job) {
    try {
        job();
    } catch (const Error& error) {
        EXPECT_EQ(std::string(error.what()).find('\n'), std::string::npos) << error.what();
        return error.what();
    }
    return "(nothing was thrown)";
}

inline glm::vec3 areaOfTriangle(const Mesh& mesh, std::size_t triangle) {
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.indices[3 * triangle + corner]]; };
    return glm::cross(at(1) - at(0), at(2) - at(0)) / 2.0f;
}

/// A folder to write files in, and the warnings from importing them.
class ImportFixture : public testing::Test {
protected:
    Scene import(const std::filesystem::path& path) {
        warnings.clear();
        return importScene(path, {.warn = [this](const std::string& message) { warnings += message + "\n"; }});
    }

    Scene importText(const std::string& name, std::string_view text) { return import(folder.write(name, text)); }

    std::string errorOfText(const std::string& name, std::string_view text) {
        return errorOf([&] { importText(name, text); });
    }

    void writePng(const std::string& name, const ByteImage& image) const { savePng(image, folder.write(name, "")); }

    TempFolder folder;
    std::string warnings;
};

inline constexpr const char* kTriangleObj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

}  // namespace sconce::test
