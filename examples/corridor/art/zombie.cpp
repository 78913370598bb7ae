#include <array>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "character.hpp"
#include "sconce/shapes.hpp"
#include "workshop/paint.hpp"
#include "workshop/shapes.hpp"

namespace corridor {
namespace {

using namespace workshop;

// The right limbs' joints follow the left ones', in the same order.
enum Joint { Hips, Chest, Head, Jaw, Arm, Forearm, Hand, Thigh, Shin, Foot };
constexpr int kLimbJoints = 6, kJointCount = Arm + 2 * kLimbJoints;

constexpr glm::vec3 kSkin(0.27f, 0.38f, 0.19f), kJacket(0.36f, 0.035f, 0.03f), kTrousers(0.04f, 0.05f, 0.08f);
constexpr glm::vec3 kBraid(0.8f, 0.52f, 0.12f), kBone(0.75f, 0.7f, 0.5f), kBlack(0.015f, 0.012f, 0.012f);

std::vector<sconce::Node> skeleton() {
    std::vector<sconce::Node> nodes{{"hips", -1, {{0, 0.92f, 0}}},
                                    {"chest", Hips, {{0, 0.18f, 0}}},
                                    {"head", Chest, {{0, 0.38f, 0}}},
                                    {"jaw", Head, {{0, 0.08f, 0}}}};
    for (const float side : {1.0f, -1.0f}) {
        const std::string name = side > 0 ? "left " : "right ";
        const int limbs = side > 0 ? 0 : kLimbJoints;
        nodes.insert(nodes.end(), {{name + "arm", Chest, {{0.21f * side, 0.27f, 0}}},
                                   {name + "forearm", Arm + limbs, {{0, -0.29f, 0}}},
                                   {name + "hand", Forearm + limbs, {{0, -0.27f, 0}}},
                                   {name + "thigh", Hips, {{0.095f * side, -0.03f, 0}}},
                                   {name + "shin", Thigh + limbs, {{0, -0.41f, 0}}},
                                   {name + "foot", Shin + limbs, {{0, -0.4f, 0}}}});
    }
    return nodes;
}

/// What carries a part: one joint above a height, and another below it.
struct Bend {
    int upper = Hips;
    int lower = upper;
    float height = 0;
};

void addPart(Mesh& whole, Mesh part, const glm::vec3& color, const Bend& bend) {
    part.uvs = {};
    for (const glm::vec3& position : part.positions) {
        const float upper =
            bend.upper == bend.lower ? 1 : glm::smoothstep(bend.height - 0.07f, bend.height + 0.07f, position.y);
        const float grime = noise({position.x + position.z, position.y}, {17, 13});
        part.colors.emplace_back(color * (0.9f + 0.4f * grime), 1);
        part.joints.emplace_back(upper > 0 ? bend.upper : 0, upper < 1 ? bend.lower : 0, 0, 0);
        part.weights.emplace_back(upper, 1 - upper, 0, 0);
    }
    sconce::append(whole, part);
}

Mesh blob(const glm::vec3& center, const glm::vec3& radii) {
    return sconce::transformed(sconce::makeGeosphere(1, radii.x > 0.05f ? 2 : 1), glm::scale(at(center), radii));
}

/// Upright at X = `x`, and `depth` times as deep as it is wide.
Mesh limb(const Outline& outline, float x = 0, float depth = 1) {
    return sconce::transformed(lathe(outline, 12), glm::scale(at({x, 0, 0}), {1, 1, depth}));
}

/// Tears the hem, which is all that lies below `height`.
Mesh ragged(Mesh mesh, float height) {
    for (glm::vec3& point : mesh.positions) {
        if (point.y < height)
            point.y -= 0.08f * chance(static_cast<int>(300 * point.x), static_cast<int>(300 * point.z));
    }
    return mesh;
}

void addHead(Character& zombie) {
    Mesh& body = zombie.body;
    addPart(body, limb({{0.055f, 1.42f}, {0.043f, 1.49f}, {0.05f, 1.58f}}), kSkin, {Head, Chest, 1.48f});
    addPart(body, blob({0, 1.665f, 0.015f}, {0.112f, 0.115f, 0.122f}), kSkin, {Head});
    addPart(body, blob({0, 1.6f, 0.055f}, {0.085f, 0.04f, 0.082f}), kSkin, {Head});
    addPart(body, blob({0, 1.555f, 0.05f}, {0.062f, 0.04f, 0.066f}), 0.15f * kJacket, {Head});
    addPart(body, blob({0, 1.525f, 0.06f}, {0.074f, 0.03f, 0.08f}), kSkin, {Jaw});
    addPart(body, blob({0, 1.628f, 0.135f}, {0.016f, 0.022f, 0.016f}), 0.7f * kSkin, {Head});
    for (const float side : {-1.0f, 1.0f}) {
        addPart(body, blob({0.047f * side, 1.665f, 0.108f}, {0.036f, 0.034f, 0.022f}), 0.12f * kSkin, {Head});
        addPart(zombie.eyes, blob({0.047f * side, 1.663f, 0.123f}, glm::vec3(0.016f + 0.003f * side)), kBone, {Head});
        addPart(body, rod({0.008f * side, 1.684f, 0.133f}, {0.09f * side, 1.712f, 0.09f}, 0.013f, 0.011f), 0.6f * kSkin,
                {Head});
        addPart(body, blob({0.113f * side, 1.65f, 0.01f}, {0.016f, 0.034f, 0.022f}), kSkin, {Head});
    }
    for (const glm::vec2 tooth : arc({0, 0.06f}, {0.055f, 0.064f}, 40, 140, 4)) {
        addPart(body, rod({tooth.x, 1.59f, tooth.y}, {tooth.x, 1.556f, tooth.y + 0.004f}, 0.011f, 0.004f), kBone,
                {Head});
    }
    const glm::mat4 askew = at({0.035f, 1.75f, 0.01f}, -80, 18);
    addPart(body, sconce::transformed(limb({{0.083f, 0}, {0.083f, 0.075f}, {0, 0.08f}}), askew), kJacket, {Head});
    addPart(body, sconce::transformed(limb({{0.086f, 0.01f}, {0.086f, 0.03f}}), askew), kBraid, {Head});
}

void addTrunk(Mesh& body) {
    const Outline jacket{{0.185f, 0.96f}, {0.165f, 1.04f}, {0.162f, 1.12f}, {0.18f, 1.22f},
                         {0.2f, 1.34f},   {0.18f, 1.41f},  {0.07f, 1.46f}};
    addPart(body, ragged(limb(jacket, 0, 0.68f), 1), kJacket, {Chest, Hips, 1.1f});
    addPart(body, limb({{0, 0.8f}, {0.15f, 0.84f}, {0.17f, 0.92f}, {0.15f, 1.03f}}, 0, 0.66f), kTrousers, {Hips});
    addPart(body, limb({{0.078f, 1.43f}, {0.066f, 1.48f}, {0.04f, 1.475f}}), kBraid, {Chest});
    for (std::size_t row = 1; row < 5; ++row) {
        for (const float x : {-0.05f, 0.05f}) {
            addPart(body, blob({x, jacket[row].y, 0.645f * jacket[row].x}, {0.013f, 0.013f, 0.008f}), kBraid,
                    {Chest, Hips, 1.1f});
        }
    }
}

void addLimbs(Mesh& body, float side) {
    const int limbs = side > 0 ? 0 : kLimbJoints;
    const float armX = 0.21f * side, legX = 0.095f * side, cuff = side > 0 ? 0.96f : 1.17f,
                hem = side > 0 ? 0.36f : 0.2f;
    const Bend elbow{Arm + limbs, Forearm + limbs, 1.08f}, knee{Thigh + limbs, Shin + limbs, 0.48f};
    const Outline sleeve{{0.054f, cuff},  {0.053f, cuff + 0.08f}, {0.056f, cuff + 0.15f},
                         {0.066f, 1.37f}, {0.05f, 1.42f},         {0, 1.44f}};
    addPart(body, ragged(limb(sleeve, armX), cuff + 0.01f), kJacket, elbow);
    addPart(body, blob({0.18f * side, 1.425f, 0}, {0.07f, 0.02f, 0.045f}), kBraid, {Chest});
    addPart(body, limb({{0.024f, 0.8f}, {0.028f, 0.88f}, {0.041f, 1}, {0.035f, 1.08f}, {0.042f, 1.2f}}, armX), kSkin,
            elbow);
    addPart(body, blob({armX, 0.765f, 0}, {0.048f, 0.062f, 0.021f}), kSkin, {Hand + limbs});
    for (int finger = 0; finger < 5; ++finger) {
        const float fan = side * (finger - 2.4f), drop = finger == 0 ? 0.05f : 0;
        const glm::vec3 knuckle(armX + 0.03f * fan, 0.675f + drop, -0.004f);
        addPart(body, rod({armX + 0.014f * fan, 0.74f + drop, 0}, knuckle, 0.013f, 0.011f), kSkin, {Hand + limbs});
        addPart(body, rod(knuckle + glm::vec3(0, 0.006f, 0), knuckle - glm::vec3(0, 0.05f, 0.04f), 0.012f, 0.002f),
                kSkin, {Hand + limbs});
    }
    const Outline leg{{0.064f, hem},   {0.063f, 0.41f}, {0.066f, 0.48f},
                      {0.071f, 0.56f}, {0.088f, 0.82f}, {0.07f, 0.95f}};
    addPart(body, ragged(limb(leg, legX), hem + 0.01f), kTrousers, knee);
    addPart(body, limb({{0.033f, 0.06f}, {0.034f, 0.16f}, {0.05f, 0.38f}}, legX), kSkin, {Shin + limbs});
    addPart(body, roundedBox({legX, 0.043f, 0.055f}, {0.105f, 0.086f, 0.26f}, 0.04f, 2), kBlack, {Foot + limbs});
}

/// Each joint's turn in degrees: about X, which leans it forwards and swings a limb back, and then about Y and Z.
struct Pose {
    std::array<glm::vec3, kJointCount> turns{};
    float sink = 0;  ///< Of the hips.
};

/// `phase` runs once round a circle. `stride` and `reach` are 0 for one who only stands there, and 1 at the most.
Pose shamble(float phase, float stride, float reach) {
    Pose pose{.sink = 0.01f + stride * 0.025f * (1 - std::cos(2 * phase))};
    const float sway = std::sin(phase);
    pose.turns[Hips] = {0, -7 * stride * sway, 2 * std::cos(phase)};
    pose.turns[Chest] = {13, 11 * stride * sway, 4 - 5 * std::cos(phase)};
    pose.turns[Head] = {-8 + 4 * std::sin(2 * phase), -5 * sway, -13 + 5 * sway};
    pose.turns[Jaw].x = 12 + 8 * std::sin(2 * phase + 1);
    for (const float side : {1.0f, -1.0f}) {
        glm::vec3* turns = &pose.turns[side > 0 ? 0 : kLimbJoints];
        const float lift = std::max(side * std::cos(phase + 0.4f), 0.0f);
        turns[Arm] = {-14 - reach * (68 + 9 * side) + 5 * side * sway, 8 * side * reach, 5 * side};
        turns[Forearm].x = -16;
        turns[Hand].x = reach * (28 + 8 * std::cos(phase));
        turns[Thigh].x = -7 - stride * (22 * side * sway + 10 * lift);
        turns[Shin].x = 12 + stride * 42 * lift;
        turns[Foot].x = -0.7f * (turns[Thigh].x + turns[Shin].x);
    }
    return pose;
}

Pose bite(float phase) {
    Pose pose = shamble(phase, 0.15f, 1);
    const float lunge = std::pow(0.5f - 0.5f * std::cos(phase), 2.0f);
    pose.turns[Chest].x += 24 * lunge;
    pose.turns[Head].x -= 22 * lunge;
    pose.turns[Jaw].x = 20 + 18 * std::sin(phase);
    for (const int limbs : {0, kLimbJoints}) pose.turns[Arm + limbs].x -= 20 * lunge + 32 * std::sin(phase);
    return pose;
}

sconce::Clip clipOf(const std::string& name, float seconds, Pose (*poseAt)(float phase)) {
    constexpr int kKeys = 24;
    sconce::Clip clip{name, seconds, {{.node = Hips}}};
    for (int joint = 0; joint < kJointCount; ++joint)
        clip.channels.push_back({joint, sconce::Channel::Property::Rotation});
    const glm::vec3 hips = skeleton()[Hips].rest.translation;
    for (int key = 0; key <= kKeys; ++key) {
        const Pose pose = poseAt(glm::two_pi<float>() * key / kKeys);
        for (sconce::Channel& channel : clip.channels) channel.times.push_back(seconds * key / kKeys);
        clip.channels[0].values.emplace_back(hips - glm::vec3(0, pose.sink, 0), 0);
        for (int joint = 0; joint < kJointCount; ++joint) {
            const glm::quat turn(glm::radians(pose.turns[joint]));
            clip.channels[1 + joint].values.emplace_back(turn.x, turn.y, turn.z, turn.w);
        }
    }
    return clip;
}

}  // namespace

Character buildZombie() {
    Character zombie{
        .nodes = skeleton(),
        .clips = {clipOf("Idle", 3.5f, [](float phase) { return shamble(phase, 0, 0.1f); }),
                  clipOf("Walk", 1.3f, [](float phase) { return shamble(phase, 1, 1); }), clipOf("Bite", 0.9f, bite)}};
    addHead(zombie);
    addTrunk(zombie.body);
    for (const float side : {1.0f, -1.0f}) addLimbs(zombie.body, side);
    return zombie;
}

}  // namespace corridor
