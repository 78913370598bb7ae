#pragma once

#include "import_fixture.hpp"

namespace sconce::test {

template <class Number>
std::string packed(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

inline const std::string kOneNode = R"("nodes": [{"mesh": 0}])";
inline const std::string kStripMesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}])";

class Gltf : public ImportFixture {
protected:
    // Accessor 0 is a unit square in strip order. Buffer view 1 holds `data`, for the further `accessors`.
    std::filesystem::path write(const std::string& body, const std::string& accessors = "",
                                const std::string& data = "....") {
        folder.write("a b+c.bin", packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) + data);
        return folder.write(
            "a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b%2Bc.bin", "byteLength": )" +
                          std::to_string(48 + data.size()) + R"(}], "bufferViews": [{"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": )" +
                          std::to_string(data.size()) + R"(}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"})" +
                          accessors + "], " + body + "}");
    }

    static std::string meshWith(const std::string& attributes, const std::string& more = "") {
        return R"("meshes": [{"primitives": [{"mode": 5, "attributes": {)" + attributes + "}" + more + "}]}], ";
    }

    std::string errorOfFile(const std::filesystem::path& path) {
        return errorOf([&] { import(path); });
    }
};

}  // namespace sconce::test
