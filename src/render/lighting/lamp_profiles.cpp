#include "render/lighting/lamp_profiles.hpp"

#include <algorithm>
#include <utility>

#include "core/containers.hpp"
#include "scene/light_shape.hpp"

namespace sconce::render {

void LampProfiles::update(const world::State& world, bool all, const gpu::Capabilities& capabilities) {
    if (std::exchange(all_, all) != all) seen_ = 0;
    const std::size_t before = entries_.size();
    for (const int index : world.changes.lights.catchUp(seen_)) {
        const Light& light = world.scene.lights[index];
        ofLight_.erase(index);
        if (!hasProfile(light) || !(all || light.mode == LightMode::Dynamic)) continue;
        auto same = std::find_if(entries_.begin(), entries_.end(),
                                 [&](const auto& entry) { return areSameProfile(entry->profile, light.profile); });
        if (same == entries_.end())
            same = entries_.insert(same, std::make_shared<Entry>(Entry{light.profile, meanOfProfile(light.profile)}));
        ofLight_[index] = *same;
    }
    if (entries_.size() == before) return;
    std::erase_if(entries_, [](const auto& entry) { return entry.use_count() == 1; });
    upload(capabilities.maxTextureSide);
}

// Where rows are short, each profile gets an equal share of them.
void LampProfiles::upload(int mostRows) {
    const int rowsEach = std::max(mostRows / countOf(entries_) - 1, 1);
    glm::ivec2 size(2, 0);
    for (const auto& entry : entries_) {
        entry->firstRow = size.y;
        entry->rows = size.y + 2 <= mostRows ? std::min(entry->profile.width, rowsEach) : 0;
        if (entry->rows > 0) size = {std::max(size.x, entry->profile.height), size.y + entry->rows + 1};
    }
    Image<glm::vec2> texels(size.x, size.y, glm::vec2(0));
    for (const auto& entry : entries_) {
        for (int row = 0; row <= entry->rows && entry->rows > 0; ++row) {
            const float turns = static_cast<float>(row) / static_cast<float>(entry->rows);
            for (int x = 0; x < size.x; ++x) {
                const float down = static_cast<float>(x) / static_cast<float>(size.x - 1);
                texels.at(x, entry->firstRow + row).r =
                    std::min(profileAt(entry->profile, down, turns), gpu::kLargestHalf);
            }
        }
    }
    texture_ = gpu::Texture(texels);
}

const LampProfiles::Entry* LampProfiles::entryOf(int light) const {
    const auto found = ofLight_.find(light);
    return found != ofLight_.end() && found->second->rows > 0 ? found->second.get() : nullptr;
}

void LampProfiles::bind(const gpu::Program& program) const {
    if (texture_) program.set("uLampProfiles", texture_, {.mips = false});
}

}  // namespace sconce::render
