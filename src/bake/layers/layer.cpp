#include "bake/layers/layer.hpp"

namespace sconce::baking {

std::vector<int> Layer::doors() const {
    std::vector<int> all;
    for (const Layer* layer = this; layer->doorway != nullptr; layer = layer->parent)
        all.insert(all.begin(), layer->doorway->door());
    return all;
}

bool Layer::mayPass(const Ray& ray, float slack) const {
    float reached = 0;
    for (const Layer* layer = this; layer->doorway != nullptr; layer = layer->parent) {
        const std::optional<float> distance = layer->doorway->crossing(ray, slack);
        if (!distance || *distance < reached) return false;
        reached = *distance;
    }
    return true;
}

glm::vec3 Layer::admitted(const Glimpse& glimpse) const {
    glm::vec3 radiance = glimpse.gain(parent->reflected);
    if (hasSources()) radiance += glimpse.beyond.emitted - glimpse.leaf.emitted;
    if (parent->doorway == nullptr || glimpse.nextDoor != parent->doorway->door()) return radiance;

    // The ray runs through both doors, and sees the light that passed neither.
    const std::vector<glm::vec3>& first = parent->parent->reflected;
    radiance += valueAt(first, glimpse.further.patch) - valueAt(first, glimpse.beyond.patch);
    return source == nullptr ? radiance + glimpse.further.emitted : radiance;
}

}  // namespace sconce::baking
