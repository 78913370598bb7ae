#include <algorithm>
#include <set>
#include <span>

#include "assets/animation/rig.hpp"
#include "core/checks.hpp"
#include "core/math.hpp"
#include "formats/common/files.hpp"
#include "formats/import/assimp/parts.hpp"
#include "formats/model/model.hpp"

namespace sconce {
namespace {

using Property = Channel::Property;
constexpr std::array kProperties{Property::Translation, Property::Rotation, Property::Scale};

glm::vec4 keyOf(const NodePose& pose, Property property) {
    if (property == Property::Rotation) return {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    return {property == Property::Translation ? pose.translation : pose.scale, 0};
}

glm::vec4 keyOf(const aiVector3D& value) {
    return {vectorOf(value), 0};
}

glm::vec4 keyOf(const aiQuaternion& value) {
    const glm::vec4 turn(value.x, value.y, value.z, value.w);
    return glm::length(turn) > 0 ? glm::normalize(turn) : glm::vec4(0, 0, 0, 1);  // A scale of 0 leaves it NaN.
}

// To within what an exporter's rounding leaves.
bool isSameKey(const glm::vec4& a, const glm::vec4& b, Property property) {
    constexpr float kRounding = 1e-5f;
    const float most = kRounding * std::max(glm::length(a), 1.0f);
    return glm::distance(a, b) <= most || (property == Property::Rotation && glm::distance(a, -b) <= most);
}

class ClipReader {
public:
    ClipReader(const aiAnimation& source, const ClipNotes& notes, const Prefab& rig, const PreparedFile& file,
               Tally& keys)
        : source_(source), start_(notes.start), rig_(rig), file_(file), keys_(keys) {
        const double end = notes.end.value_or(source.mDuration / source.mTicksPerSecond);
        clip_.duration = static_cast<float>(std::max(end - start_, 0.0));
        file.requireSound(isFinite(clip_.duration), "a clip has no end");
    }

    Clip read(const RigNodes& nodes) && {
        std::set<std::string> seen;
        for (const aiNodeAnim* track : std::span(source_.mChannels, source_.mNumChannels)) {
            const std::string name = track->mNodeName.C_Str();
            if (!seen.insert(name).second) continue;
            for (auto [entry, end] = nodes.equal_range(name); entry != end; ++entry) addTrack(*track, entry->second);
        }
        for (const auto& entry : nodes) undoParentsScale(entry.second);
        return std::move(clip_);
    }

private:
    template <class Key>
    void addGiven(Property property, const Key* keys, unsigned count, Clip& given) const {
        Channel channel{.property = property};
        for (const Key& key : std::span(keys, count)) {
            const auto time = static_cast<float>(key.mTime / source_.mTicksPerSecond - start_);
            file_.requireSound(isFinite(time) && isFinite(keyOf(key.mValue)), "a key is not a finite number");
            if (!channel.times.empty() && time <= channel.times.back()) continue;
            channel.times.push_back(time);
            channel.values.push_back(keyOf(key.mValue));
        }
        if (count > 0) given.channels.push_back(std::move(channel));
    }

    std::vector<float> timesOf(const Clip& given, const RigNode& node) {
        std::vector<float> times;
        for (const Channel& channel : given.channels) {
            for (const float time : channel.times) times.push_back(std::clamp(time, 0.0f, clip_.duration));
        }
        // About a pivot, a node's origin moves in an arc, which takes more keys than the turn does.
        const std::optional<Pivots>& pivots = node.notes->pivots;
        if (pivots && (pivots->shift != glm::vec3(0) || pivots->scalingPivot != glm::vec3(0))) {
            constexpr double kKeysPerSecond = 60, kMostKeys = 10'000;
            const double count = std::min(std::ceil(clip_.duration * kKeysPerSecond), kMostKeys);
            for (int key = 1; key < count; ++key) times.push_back(static_cast<float>(clip_.duration * key / count));
        }
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        keys_.add(static_cast<double>(times.size()));
        return times;
    }

    void addTrack(const aiNodeAnim& track, const RigNode& node) {
        Clip given;
        addGiven(Property::Translation, track.mPositionKeys, track.mNumPositionKeys, given);
        addGiven(Property::Rotation, track.mRotationKeys, track.mNumRotationKeys, given);
        addGiven(Property::Scale, track.mScalingKeys, track.mNumScalingKeys, given);
        const std::vector<float> times = timesOf(given, node);
        std::vector<NodePose> poses(times.size());
        for (std::size_t key = 0; key < times.size(); ++key) {
            sampleClip(given, times[key], {&poses[key], 1});
            poses[key] = foldedPose(poses[key], node);
        }
        for (const Property property : kProperties) {
            const bool carried = property == Property::Translation && node.carrier >= 0;
            Channel channel{.node = carried ? node.carrier : node.node, .property = property, .times = times};
            for (const NodePose& pose : poses) channel.values.push_back(keyOf(pose, property));
            addUnlessAtRest(std::move(channel));
        }
    }

    void addUnlessAtRest(Channel channel) {
        const auto staysAt = [&](const glm::vec4& value) {
            return std::all_of(channel.values.begin(), channel.values.end(),
                               [&](const glm::vec4& key) { return isSameKey(key, value, channel.property); });
        };
        if (staysAt(keyOf(rig_.nodes[channel.node].rest, channel.property))) return;
        if (staysAt(channel.values.front())) {
            channel.times.resize(1);
            channel.values.resize(1);
        }
        if (channel.property == Property::Scale) scales_[channel.node] = clip_.channels.size();
        clip_.channels.push_back(std::move(channel));
    }

    void undoParentsScale(const RigNode& node) {
        if (node.carrier < 0 || node.notes->inheritance != ScaleInheritance::None) return;
        const auto scale = scales_.find(rig_.nodes[node.carrier].parent);
        if (scale == scales_.end()) return;
        Channel channel = clip_.channels[scale->second];
        keys_.add(static_cast<double>(channel.times.size()));
        channel.node = node.carrier;
        for (glm::vec4& value : channel.values) value = {undoneScale(value), 0};
        clip_.channels.push_back(std::move(channel));
    }

    const aiAnimation& source_;
    double start_;
    const Prefab& rig_;
    const PreparedFile& file_;
    Tally& keys_;
    Clip clip_;
    std::map<int, std::size_t> scales_;  ///< The channel that scales each node.
};

// Blender writes a take of every action on every object that it fits. "Chair|DoorAction" must not be the one that
// plays by default, when there is a "Door|DoorAction".
void moveBorrowedActionsLast(std::vector<Clip>& clips) {
    std::set<std::string> names;
    for (const Clip& clip : clips) names.insert(clip.name);
    std::stable_partition(clips.begin(), clips.end(), [&](const Clip& clip) {
        const std::string action = clip.name.substr(clip.name.find('|') + 1);
        const std::string owners = action.substr(0, action.rfind("Action")) + "|" + action;
        return owners == clip.name || !names.contains(owners);
    });
}

}  // namespace

NodePose foldedPose(NodePose pose, const RigNode& node) {
    // Mirroring two axes is the same as half a turn about the third.
    const glm::vec3 flips = glm::sign(pose.scale) * node.mirrors;
    if (flips != glm::vec3(1) && flips.x * flips.y * flips.z > 0) {
        pose.rotation *= glm::quat(0, (flips + 1.0f) / 2.0f);
        pose.scale *= flips;
    }
    if (const std::optional<Pivots>& pivots = node.notes->pivots) {
        pose.rotation = pivots->before * pose.rotation * pivots->after;
        pose.translation += pivots->offset + pose.rotation * (pivots->shift - pose.scale * pivots->scalingPivot);
    }
    pose.scale *= node.stretch;
    return pose;
}

glm::vec3 undoneScale(const glm::vec3& scale) {
    return glm::mix(1.0f / scale, glm::vec3(1), glm::lessThan(glm::abs(scale), glm::vec3(1e-9f)));
}

std::set<std::string> nodesScaledByClips(const aiScene& source) {
    std::set<std::string> names;
    const auto scales = [](const aiVectorKey& key) {
        return !isSameKey(keyOf(key.mValue), {1, 1, 1, 0}, Property::Scale);
    };
    for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations)) {
        for (const aiNodeAnim* track : std::span(animation->mChannels, animation->mNumChannels)) {
            if (std::any_of(track->mScalingKeys, track->mScalingKeys + track->mNumScalingKeys, scales))
                names.insert(track->mNodeName.C_Str());
        }
    }
    return names;
}

std::vector<Clip> readClips(const aiScene& source, const RigNodes& nodes, const Prefab& rig, const PreparedFile& file) {
    // Assimp's own order depends on its hash tables. The keys of the notes count up through the file.
    std::vector<const aiAnimation*> animations(source.mAnimations, source.mAnimations + source.mNumAnimations);
    std::stable_sort(animations.begin(), animations.end(), [](const aiAnimation* a, const aiAnimation* b) {
        return std::pair(a->mName.length, std::string_view(a->mName.C_Str())) <
               std::pair(b->mName.length, std::string_view(b->mName.C_Str()));
    });
    std::vector<Clip> clips;
    UniqueNames names;
    Tally keys(kKeyLimit, file.where);
    for (const aiAnimation* animation : animations) {
        const std::string name = animation->mName.C_Str();  // COLLADA's come after that of the first, and a "_".
        const auto found = file.clips.find(name.substr(name.find('_') + 1));
        const ClipNotes notes = found != file.clips.end() ? found->second : ClipNotes();
        Clip clip = ClipReader(*animation, notes, rig, file, keys).read(nodes);
        if (clip.channels.empty()) continue;
        clip.name = names.take(notes.name.empty() ? utf8Of(file.path.stem()) : notes.name);
        clips.push_back(std::move(clip));
    }
    moveBorrowedActionsLast(clips);
    return clips;
}

}  // namespace sconce
