#include "sound.hpp"

#include <random>

#include <AL/al.h>
#include <AL/alc.h>
#include <glm/gtc/constants.hpp>

namespace corridor {
namespace {

constexpr int kSampleRate = 22050;

/// A gliding tone and muffled hiss, which swell and die away together.
struct Recipe {
    float seconds, attack;
    float fromHertz, toHertz, tone;
    float rasp;  ///< How far the tone is bent from a sine.
    float hiss, brightness;
};

// In the order of `Sound`.
constexpr std::array<Recipe, kSoundCount> kRecipes{{{0.7f, 0.002f, 130, 20, 0.7f, 1, 1.6f, 0.35f},
                                                    {0.15f, 0.005f, 80, 45, 0.15f, 0, 0.4f, 0.06f},
                                                    {1.5f, 0.5f, 105, 62, 0.9f, 3.5f, 0.6f, 0.08f},
                                                    {0.3f, 0.02f, 210, 60, 0.4f, 4, 0.7f, 0.5f},
                                                    {0.3f, 0.002f, 110, 70, 0.9f, 0.6f, 0.8f, 0.08f},
                                                    {0.8f, 0.002f, 90, 35, 0.4f, 2, 0.9f, 0.6f},
                                                    {1.4f, 0.3f, 170, 40, 0.3f, 3, 1, 0.25f},
                                                    {0.8f, 0.005f, 880, 900, 0.35f, 0.5f, 0, 0}}};

std::vector<std::int16_t> synthesise(const Recipe& recipe) {
    std::vector<std::int16_t> samples(static_cast<std::size_t>(recipe.seconds * kSampleRate));
    std::minstd_rand random;
    float phase = 0, hiss = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const float time = static_cast<float>(i) / kSampleRate, share = time / recipe.seconds;
        phase += glm::two_pi<float>() * glm::mix(recipe.fromHertz, recipe.toHertz, share) / kSampleRate;
        hiss = glm::mix(hiss, std::uniform_real_distribution<float>(-1, 1)(random), recipe.brightness);
        const float wave = recipe.tone * std::sin(phase + recipe.rasp * std::sin(2 * phase)) + recipe.hiss * hiss;
        const float loudness = std::min(time / recipe.attack, 1.0f) * std::pow(1 - share, 3.0f);
        samples[i] = static_cast<std::int16_t>(32000 * std::tanh(wave * loudness));
    }
    return samples;
}

}  // namespace

Speaker::Speaker() {
    ALCdevice* device = alcOpenDevice(nullptr);
    if (device == nullptr) return;
    alcMakeContextCurrent(alcCreateContext(device, nullptr));
    alGenBuffers(kSoundCount, buffers_.data());
    alGenSources(static_cast<ALsizei>(voices_.size()), voices_.data());
    for (int sound = 0; sound < kSoundCount; ++sound) {
        const std::vector<std::int16_t> samples = synthesise(kRecipes[sound]);
        const auto bytes = static_cast<ALsizei>(sizeof(samples[0]) * samples.size());
        alBufferData(buffers_[sound], AL_FORMAT_MONO16, samples.data(), bytes, kSampleRate);
    }
    for (const ALuint voice : voices_) alSourcef(voice, AL_REFERENCE_DISTANCE, 2.5f);
}

Speaker::~Speaker() {
    ALCcontext* context = alcGetCurrentContext();
    if (context == nullptr) return;
    ALCdevice* device = alcGetContextsDevice(context);
    alDeleteSources(static_cast<ALsizei>(voices_.size()), voices_.data());
    alDeleteBuffers(kSoundCount, buffers_.data());
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context);
    alcCloseDevice(device);
}

void Speaker::play(const std::vector<Noise>& noises, const sconce::Camera& listener) {
    if (alcGetCurrentContext() == nullptr) return;
    const std::array<glm::vec3, 2> facing{listener.lookAt - listener.position, listener.up};
    alListenerfv(AL_POSITION, &listener.position.x);
    alListenerfv(AL_ORIENTATION, &facing[0].x);
    for (const Noise& noise : noises) {
        const ALuint voice = voices_[played_++ % voices_.size()];
        alSourceStop(voice);
        alSourcei(voice, AL_BUFFER, static_cast<ALint>(buffers_[static_cast<int>(noise.sound)]));
        alSourcefv(voice, AL_POSITION, &noise.position.x);
        alSourcePlay(voice);
    }
}

}  // namespace corridor
