#include <fmt/core.h>

#include "core/wording.hpp"
#include "scene/snippet.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {

void validate(const Shader& shader, const std::string& where) {
    const Snippet snippet = readSnippet(shader);
    const std::string place = where + ", " + fileOf(shader);
    require(isWithin(shader.reach, 0), place, "its reach must be finite, and not negative");
    for (const auto& [name, value] : shader.uniforms) checkUniform(snippet.uniforms, name, value, place);

    std::vector<std::string> samplers;
    for (const Snippet::Uniform& uniform : snippet.uniforms) {
        if (uniform.kind == Snippet::Uniform::Kind::Texture) samplers.push_back(uniform.name);
    }
    if (samplers.size() > kMostSnippetTextures)
        throw Error(place, fmt::format("a shader may read at most {} textures", kMostSnippetTextures));
    for (const Shader::Sampler& sampler : shader.textures) indexOfName(samplers, sampler.name, place, "sampler");
    const std::vector<std::string> given = namesOf(shader.textures);
    for (const std::string& name : samplers) {
        if (std::count(given.begin(), given.end(), name) != 1)
            throw Error(place, fmt::format("the sampler {} needs one texture", inQuotes(name)));
    }
}

void validate(const Post& post) {
    constexpr const char* kWhere = "the post stage";
    require(isWithin(post.bloom, 0) && isWithin(post.bloomThreshold, 0) && isRadiance(post.fadeColor) &&
                isWithin(post.adaptSeconds, 0),
            kWhere, "its numbers must be finite, and not negative");
    require(isWithin(post.vignette, 0, 1) && isWithin(post.fade, 0, 1), kWhere,
            "its vignette and fade must be from 0 to 1");
    require(isWithin(post.leastExposure, 0) && post.mostExposure >= post.leastExposure && post.mostExposure > 0, kWhere,
            "its most exposure must be above 0, and not below its least");
    if (!post.grading) return;
    const int side = post.grading->height;
    validateImage(*post.grading, kWhere);
    require(!post.grading->empty() && side >= 2 && side <= kLargestColorTable && post.grading->width == side * side,
            kWhere, "its grading must be a row of N squares of N pixels, with N from 2 to 65");
}

}  // namespace sconce
