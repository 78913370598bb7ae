#include "formats/ies/ies.hpp"

#include "../import_fixture.hpp"
#include "core/math.hpp"
#include "scene/light_shape.hpp"

namespace sconce::test {
namespace {

// `rest` is the vertical angles, the horizontal ones, and the candela.
Photometry iesOf(int verticals, int horizontals, const std::string& rest, int type = 1) {
    return readIes("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 " + std::to_string(verticals) + " " +
                       std::to_string(horizontals) + " " + std::to_string(type) + " 2 0 0 0\n1 1 9\n" + rest,
                   "a.ies");
}

float candelaAt(const Photometry& lamp, float down, float round = 0) {
    return lamp.candela * profileAt(lamp.profile, down / 180, round / 360);
}

TEST(Ies, GivesCandelaBetweenItsAnglesAndNoneBeyond) {
    const Photometry down = iesOf(3, 1, "0 45 90  0  100 400 50");
    EXPECT_EQ(down.candela, 400);
    EXPECT_EQ(down.profile.width, 1);
    EXPECT_NEAR(candelaAt(down, 22.5f, 77), 250, 0.01f);
    EXPECT_NEAR(candelaAt(down, 90), 50, 0.01f);
    EXPECT_EQ(candelaAt(down, 92), 0);
    const Photometry up = iesOf(2, 1, "90 180  0  -1 80");
    EXPECT_EQ(candelaAt(up, 60), 0);
    EXPECT_NEAR(candelaAt(up, 135), 40, 0.01f);
    EXPECT_NEAR(meanOfProfile(iesOf(2, 1, "0 180  0  7 7").profile), 1, 1e-5f);
}

TEST(Ies, KeepsTheShapeOfANarrowBeam) {
    const Photometry beam = iesOf(5, 1, "0 0.25 0.5 1.5 90  0  1000 900 300 0 0");
    EXPECT_NEAR(candelaAt(beam, 0.25f), 900, 0.1f);
    EXPECT_NEAR(candelaAt(beam, 0.5f), 300, 0.1f);
    EXPECT_NEAR(beam.candela * profileTowards(beam.profile, {std::tan(kPi / 180), 0, 1}), 150, 0.1f);
}

TEST(Ies, FillsInEachSymmetryOfTypeC) {
    const auto planesOf = [](int count, const std::string& planes) {
        std::string values;
        for (int i = 1; i <= count; ++i) values += " " + std::to_string(10 * i) + " " + std::to_string(10 * i);
        const Photometry lamp = iesOf(2, count, "0 90 " + planes + values);
        std::vector<long> round;
        for (int angle = 0; angle < 360; angle += 45) round.push_back(std::lround(candelaAt(lamp, 45, angle)));
        return round;
    };
    using Round = std::vector<long>;
    EXPECT_EQ(planesOf(2, "0 90"), (Round{10, 15, 20, 15, 10, 15, 20, 15}));
    EXPECT_EQ(planesOf(3, "0 90 180"), (Round{10, 15, 20, 25, 30, 25, 20, 15}));
    EXPECT_EQ(planesOf(3, "90 180 270"), (Round{20, 15, 10, 15, 20, 25, 30, 25}));
    EXPECT_EQ(planesOf(3, "270 0 90"), (Round{20, 25, 30, 25, 20, 15, 10, 15}));
    EXPECT_EQ(planesOf(3, "-90 0 90"), (Round{20, 25, 30, 25, 20, 15, 10, 15}));
    EXPECT_EQ(planesOf(4, "0 90 180 270"), (Round{10, 15, 20, 25, 30, 35, 40, 25}));
    EXPECT_EQ(planesOf(9, "0 45 90 135 180 225 270 315 360"), (Round{10, 20, 30, 40, 50, 60, 70, 80}));
}

TEST(Ies, TypesAAndBDifferInTheirPole) {
    const std::string table = "-60 0 60  0 60  0 100 200  0 40 80";  // Mirrored sideways, and brighter upwards.
    const auto expected = [](float horizontal, float vertical) { return (100 - horizontal) * (1 + vertical / 60); };
    const glm::vec2 angles = glm::radians(glm::vec2(40, 30)), sine = glm::sin(angles), cosine = glm::cos(angles);
    const glm::vec3 inB(sine.x, cosine.x * sine.y, cosine.x * cosine.y), inA(sine.x * cosine.y, sine.y, inB.z);
    for (const auto& [type, way] : {std::pair(2, inB), std::pair(3, inA)}) {
        const Photometry lamp = iesOf(3, 2, table, type);
        EXPECT_NEAR(lamp.candela * profileTowards(lamp.profile, way), expected(40, 30), 0.2f);
        EXPECT_NEAR(lamp.candela * profileTowards(lamp.profile, way * glm::vec3(-1, -1, 1)), expected(40, -30), 0.2f);
        EXPECT_EQ(profileTowards(lamp.profile, {0, 0, -1}), 0);
    }
}

TEST(Ies, AppliesTheFactorsOfEachEdition) {
    const auto peakOf = [](const std::string& start, const std::string& factors) {
        return readIes(start + "TILT=NONE\n2 900 3 2 1 1 1 0 0 0\n" + factors + " 50\n0 90\n0\n100 0\n", "").candela;
    };
    EXPECT_FLOAT_EQ(peakOf("", "0.5 0.8"), 120);
    EXPECT_FLOAT_EQ(peakOf("IESNA91\n", "0.5 0.8"), 120);
    EXPECT_FLOAT_EQ(peakOf("IESNA:LM-63-1995\n", "0 0"), 300);
    EXPECT_FLOAT_EQ(peakOf("IES:LM-63-2019\n", "0.5 1.11100"), 150);
}

TEST(Ies, ReadsTextAsManufacturersWriteIt) {
    for (
        const char* text :
        {"\xEF\xBB\xBFTILT=NONE\r\n1 -1 1 2 1 1 2 0 0 0\r\n1 1 9\r\n0 90\r\n0\r\n100 50\x1A\x1A",
         "[MANUFAC] L\xFC\xDF 30\xB0\r[MORE] TILT=NONE\r tilt = none \r1,-1,1,2,1,1,2,0,0,0,\r1,1,9\r0,90\r0\r100,50\r",
         "Tilt = 20 degrees\nTILT=INCLUDE\n1\n2\n0 90\n1 .9\n1 -1 1. 2.0 1 1 2 -.5 0 0 1 1 9 0 90 0 1E+2\n\n\t+50\nEND",
         "IESNA91\nTILT=lamp.tlt\n1 -1 1 2 1 1 2 0 0 0 1 1 9 0 90 0 100 50"}) {
        EXPECT_NEAR(candelaAt(readIes(text, "a.ies"), 45), 75, 0.01f) << text;
    }
}

TEST(Ies, SaysWhatIsWrongAndWhere) {
    const auto errorIn = [](int verticals, const char* rest, int type = 1) {
        return errorOf([&] { iesOf(verticals, 1, rest, type); });
    };
    EXPECT_TRUE(mentions(errorOf([] { readIes("<html>", "a.ies"); }), {"a.ies", "TILT="}));
    EXPECT_TRUE(mentions(errorIn(2, "0 90 0 100"), {"a.ies", "cut short", "candela"}));
    EXPECT_TRUE(mentions(errorIn(2, "0 90\n0\n100 nan"), {"a.ies:7", "\"nan\""}));
    EXPECT_TRUE(mentions(errorIn(2, "90 0 0 1 1"), {"a.ies:5", "vertical angle", "less"}));
    EXPECT_TRUE(mentions(errorIn(2, "0 200 0 1 1"), {"0 to 180"}));
    EXPECT_TRUE(mentions(errorIn(2, "0 90 0 0 0"), {"no light"}));
    EXPECT_TRUE(mentions(errorIn(2, "0 90 0 1 1", 4), {"a.ies:3", "photometric type"}));
    EXPECT_TRUE(mentions(errorIn(2'000'000'000, ""), {"number of vertical angles"}));
}

}  // namespace
}  // namespace sconce::test
