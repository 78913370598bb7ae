#pragma once

#include <deque>

#include <btBulletDynamicsCommon.h>
#include <glm/gtc/type_ptr.hpp>
#include <sconce/world.hpp>

/// The whole join with Bullet: it is given the level's triangles, and gives back where its boxes are.
class Bodies {
public:
    explicit Bodies(const sconce::World& world) : mesh_(world.collisionMesh()) {
        configuration_.setConvexConvexMultipointIterations();  // Or a box lands on one corner, and is thrown aside.
        if (!mesh_.indices.empty()) physics_.addRigidBody(&level_);
    }
    ~Bodies() {
        for (Box& box : boxes_) physics_.removeRigidBody(&box.body);
        physics_.removeRigidBody(&level_);
    }
    Bodies(const Bodies&) = delete;
    Bodies& operator=(const Bodies&) = delete;

    /// The actor must be a cube of that side around its origin.
    void add(const sconce::World& world, sconce::ActorId actor, float side, const glm::vec3& velocity) {
        Box& box = boxes_.emplace_back(actor, side);
        btTransform place;
        place.setFromOpenGLMatrix(glm::value_ptr(world.actor(actor).worldFromPrefab));
        box.body.setCenterOfMassTransform(place);
        box.body.setLinearVelocity({velocity.x, velocity.y, velocity.z});
        physics_.addRigidBody(&box.body);
    }

    void step(sconce::World& world, float seconds) {
        constexpr int kMostSteps = 64;
        constexpr float kStep = 1 / 240.0f;  // In longer ones a box sinks in as it lands, and is thrown aside.
        physics_.stepSimulation(seconds, kMostSteps, kStep);
        for (const Box& box : boxes_) {
            glm::mat4 worldFromBox;
            box.body.getWorldTransform().getOpenGLMatrix(glm::value_ptr(worldFromBox));
            if (box.body.isActive()) world.setTransform(box.actor, worldFromBox);
        }
    }

private:
    struct Box {
        Box(sconce::ActorId id, float side)
            : actor(id),
              shape({side / 2, side / 2, side / 2}),
              body(1, nullptr, &shape, btVector3(1, 1, 1) * side * side / 6) {}

        sconce::ActorId actor;
        btBoxShape shape;
        btRigidBody body;
    };

    sconce::CollisionMesh mesh_;
    btTriangleIndexVertexArray triangles_{static_cast<int>(mesh_.indices.size() / 3),
                                          mesh_.indices.data(),
                                          3 * sizeof(int),
                                          static_cast<int>(mesh_.positions.size()),
                                          reinterpret_cast<float*>(mesh_.positions.data()),
                                          sizeof(glm::vec3)};
    btBvhTriangleMeshShape levelShape_{&triangles_, true, !mesh_.indices.empty()};  // Bullet builds no tree of nothing.
    btRigidBody level_{0, nullptr, &levelShape_};
    std::deque<Box> boxes_;

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld physics_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};
