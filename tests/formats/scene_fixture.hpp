#pragma once

#include "import_fixture.hpp"

namespace sconce::test {

class SceneFile : public ImportFixture {
protected:
    SceneFile() { folder.write("models/tri.obj", kTriangleObj); }

    Scene read(const std::string& keys) { return importText("scene.json", R"({"version": 1, )" + keys + "}"); }
    std::string errorOfKeys(const std::string& keys) {
        return errorOf([&] { read(keys); });
    }
};

}  // namespace sconce::test
