# Builds tree-sitter and its Python grammar from pinned sources, so that every machine reads a
# script, and recovers from its errors, in the same way. pip fetches them from the user's own index.
set(pins "${CMAKE_CURRENT_LIST_DIR}/tree-sitter.txt")
file(SHA256 "${pins}" pins_hash)
string(SUBSTRING "${pins_hash}" 0 8 pins_hash)
set(folder "${CMAKE_BINARY_DIR}/tree-sitter-${pins_hash}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pins}")

if(NOT EXISTS "${folder}/unpacked")
  execute_process(
    COMMAND ${Python_EXECUTABLE} -m pip download -q --no-deps --require-hashes -r "${pins}" -d "${folder}"
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Assay needs Python with pip to fetch the source packages of ${pins}. "
      "Without a network, download them elsewhere and name their folder in PIP_FIND_LINKS.")
  endif()
  file(GLOB archives "${folder}/*.tar.gz")
  foreach(archive ${archives})
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}")
  endforeach()
  file(TOUCH "${folder}/unpacked")
endif()

file(GLOB runtime "${folder}/tree-sitter-[0-9]*/tree_sitter/core/lib")
file(GLOB grammar "${folder}/tree_sitter_python-*/src")
file(COPY ${runtime}/src/alloc.h ${runtime}/src/array.h ${runtime}/src/parser.h
  DESTINATION ${grammar}/tree_sitter)

add_library(tree_sitter STATIC ${runtime}/src/lib.c ${grammar}/parser.c ${grammar}/scanner.c)
set_target_properties(tree_sitter PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_options(tree_sitter PRIVATE -w -O2)
