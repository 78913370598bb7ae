#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "formats/common/limits.hpp"
#include "sconce/actor.hpp"
#include "sconce/error.hpp"
#include "sconce/light.hpp"

// Assimp trusts the counts and offsets in a file, drops some of what it says, and reads some of it differently in each
// version. So it never gets the user's bytes: it gets a checked and plainer copy, and the rest goes around it as notes.

namespace sconce {

/// Assimp recurses through nodes, and spends over a kilobyte on each.
inline constexpr Limit kNestingLimit{500, "levels of nesting"};
inline constexpr Limit kNodeLimit{1'000'000, "nodes"};
inline constexpr Limit kRecordLimit{20'000'000, "records"};

struct LampNotes {
    /// In its node's space. Its intensity is the irradiance on its axis, before `falloff`.
    Light light;
    /// The irradiance at d metres is divided by `x + y d + z d^2`.
    glm::vec3 falloff{0, 0, 1};
    std::string extras;
};

/// The intensity of a Blender lamp of that strength, which is in watts but for a sun.
float intensityOfBlenderLamp(LightType type, double strength, int version);

/// The major version in a text that names a file's writer, such as "Blender 3.4.1". 0 for any other program.
int blenderVersionIn(std::string_view writer);

struct CameraNotes {
    glm::vec3 forward{0, 0, -1};  ///< In its node's space, where Y is up.
    float fov = 0;                ///< Vertical, in degrees.
};

/// The vertical field of view of a picture whose width is `aspect` times its height. Both are in degrees.
float verticalFov(double horizontal, double aspect);

/// What an FBX node has beyond a translation T, a rotation R and a scale S. In its parent, it lies at
/// `T offset before R after shift S -scalingPivot`.
struct Pivots {
    glm::vec3 offset{0};
    glm::quat before{1, 0, 0, 0};
    glm::quat after{1, 0, 0, 0};
    glm::vec3 shift{0};
    glm::vec3 scalingPivot{0};
};

/// How an FBX node takes its parent's scale, in the order of `InheritType`.
enum class ScaleInheritance { AlongOwnAxes, Whole, None };

struct NodeNotes {
    std::string name;
    std::string extras;  ///< Its custom properties, as JSON.
    std::optional<LampNotes> lamp;
    std::optional<CameraNotes> camera;
    std::string target;  ///< The node that its lamp or camera points at.

    std::optional<Pivots> pivots;
    glm::vec3 scale{1};  ///< With `pivots`, tells which of its axes are mirrored, as a matrix cannot.
    ScaleInheritance inheritance = ScaleInheritance::Whole;
    glm::mat4 nodeFromMesh{1};
    std::map<std::string, glm::mat4> boneFromMesh;  ///< Where it has a bone, it is right and Assimp may not be.
    bool hasFaces = false;                          ///< Assimp drops a damaged FBX mesh without a word.
};

struct ClipNotes {
    std::string name;
    double start = 0;  ///< In seconds.
    std::optional<double> end;
};

struct EmbeddedImage {
    std::string name;
    Bytes file;
};

enum class ModelFormat { Fbx, Collada, Ply, Stl };

/// The keys of its maps are the names that Assimp reports.
struct PreparedFile {
    std::filesystem::path path;
    std::string where;
    ModelFormat format = ModelFormat::Fbx;
    std::string content;  ///< For Assimp.

    int blenderVersion = 0;       ///< The major one, if Blender wrote it.
    glm::dmat4 modelFromFile{1};  ///< What Assimp does not itself apply of the file's units and axes.
    std::map<std::string, NodeNotes> nodes;
    std::map<std::string, ClipNotes> clips;
    std::map<std::string, EmbeddedImage> images;

    // Of a PLY file's only mesh.
    std::string texture;
    std::vector<glm::vec2> cornerUvs;  ///< Empty, or one for each corner of each face.

    bool fromBlender() const { return blenderVersion > 0; }

    [[noreturn]] void fail(const std::string& cause) const { throw Error(where, cause); }
    void requireSound(bool sound, const char* otherwise) const {
        if (!sound) fail(std::string("is damaged: ") + otherwise);
    }
};

// Each fills in `file`, which has its path, from the `content` there.
void prepareFbx(std::string_view content, PreparedFile& file, const WarningSink& warn);
void prepareCollada(std::string_view content, PreparedFile& file, const WarningSink& warn);
void preparePly(std::string_view content, PreparedFile& file, const WarningSink& warn);
void prepareStl(std::string_view content, PreparedFile& file, const WarningSink& warn);

}  // namespace sconce
