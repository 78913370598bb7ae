#include "scene/snippet.hpp"

#include <gmock/gmock.h>

#include "scene/validation/validation.hpp"
#include "sconce/error.hpp"

namespace sconce::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSurface = "void surface(inout Pixel p) {}\n";

std::string faultOf(const Shader& shader) {
    try {
        validate(shader, "here");
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

TEST(Snippets, EachStageGetsWhatItCallsOnItsOwnLines) {
    const Snippet snippet = readSnippet({.source = "uniform mediump vec3 color, other; // uniform float not;\n"
                                                   "float edge(float x) { return fwidth(x); }\n"
                                                   "void vertex(inout Vertex v) { v.position += other; }\n"
                                                   "/* two\nlines */\n"
                                                   "void surface(inout Pixel p) { p.color = color * edge(time); }"});
    ASSERT_EQ(snippet.uniforms.size(), 2U);
    EXPECT_TRUE(snippet.uniforms[1].name == "other" && snippet.uniforms[1].count == 3 && snippet.readsTime);
    EXPECT_THAT(snippet.vertexSource, Not(HasSubstr("fwidth")));
    const std::string before = snippet.surfaceSource.substr(0, snippet.surfaceSource.find("p.color = snippet_color"));
    EXPECT_EQ(std::count(before.begin(), before.end(), '\n'), 5);
}

TEST(Snippets, FaultsNameTheFileAndTheLineWhateverEndsIt) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"}", "closes nothing"},
        {"/* open", "never ends"},
        {"float a = 1.0", "a ; is missing"},
        {"void vertex(inout Vertex v) {", "a } is missing"},
        {"void vertex(Vertex v) {}", "write it as"},
        {"#version 300 es", "takes no #version"},
        {"uniform float a = 1.0;", "starting value"},
        {"uniform mat4 a;", "must be one float"},
        {"uniform float a[2];", "must be one float"},
        {"uniform vec2 time;", "the world's"},
        {"float caf\xc3\xa9;", "only ASCII"},
    };
    for (const char* end : {"\n", "\r\n", "\r"}) {
        const std::string start = std::string("\xef\xbb\xbf/* caf\xc3\xa9") + end + "*/" + end + "// Note" + end;
        for (const auto& [line, cause] : faults) {
            const std::string fault = faultOf({.file = "fx/a.glsl", .source = start + line + end});
            EXPECT_THAT(fault, testing::AllOf(testing::StartsWith("fx/a.glsl:4: "), HasSubstr(cause)));
        }
    }
    EXPECT_THAT(faultOf({.source = "float a;"}), HasSubstr("or both"));
}

TEST(Snippets, ValuesMustSuitTheirUniforms) {
    const std::string source = std::string("uniform vec2 flow; uniform sampler2D noise;") + kSurface;
    const auto faultWith = [&](const Shader::Uniform& uniform) {
        return faultOf({.source = source, .uniforms = {uniform}, .textures = {{"noise"}}});
    };
    EXPECT_EQ(faultWith({"flow", 1}), "none");
    EXPECT_THAT(faultWith({"flow", glm::vec3(1)}), HasSubstr("takes 2 numbers, not 3"));
    EXPECT_THAT(faultWith({"flow", std::nanf("")}), HasSubstr("out of range"));
    EXPECT_THAT(faultWith({"flw", 1}), HasSubstr("flow"));
    EXPECT_THAT(faultWith({"noise", 1}), HasSubstr("takes a texture"));
    EXPECT_THAT(faultOf({.source = source}), HasSubstr("needs one texture"));
}

}  // namespace
}  // namespace sconce::test
