add_test(NAME package.FirstGame COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR} first_game)
add_test(NAME package.Starter COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR} starter)
add_test(NAME package.ReadmeShowsFirstGame COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR} readme)
add_test(NAME package.RunOnEachSystem COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh)
