#pragma once

#include <array>
#include <vector>

#include "sconce/scene.hpp"

namespace corridor {

enum class Sound { Shot, Step, Groan, Bite, Knock, Splinter, Burn, Chime };
inline constexpr int kSoundCount = static_cast<int>(Sound::Chime) + 1;

/// A sound that the game wants played.
struct Noise {
    Sound sound;
    glm::vec3 position;
};

/// Plays sounds in space, through OpenAL. With no audio device it is silent.
class Speaker {
public:
    Speaker();
    ~Speaker();
    Speaker(const Speaker&) = delete;
    Speaker& operator=(const Speaker&) = delete;

    void play(const std::vector<Noise>& noises, const sconce::Camera& listener);

private:
    std::array<unsigned, kSoundCount> buffers_{};
    std::array<unsigned, 16> voices_{};  // A new sound takes the oldest.
    std::size_t played_ = 0;
};

}  // namespace corridor
