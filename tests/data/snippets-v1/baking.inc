saveBakedLevel(bake(importScene("level.json"), {.atlas = 1024}), "out/level");
