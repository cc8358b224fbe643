# What is installed, in the components server, viewer and dev, and how CPack packs them.

install(TARGETS npcsim COMPONENT server)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/npcsim COMPONENT server)
file(GLOB schemas proto/*.proto)
install(FILES ${schemas} DESTINATION ${CMAKE_INSTALL_DATADIR}/npcsim/proto COMPONENT server)
install(DIRECTORY proto/python DESTINATION ${CMAKE_INSTALL_DATADIR}/npcsim/proto COMPONENT server
  PATTERN __pycache__ EXCLUDE PATTERN *.egg-info EXCLUDE PATTERN build EXCLUDE)
# pip writes into a source folder that it installs, which only root could do there. `./dev package` builds this target.
set(wheel ${PROJECT_BINARY_DIR}/client_wheel)
add_custom_target(client_wheel
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${wheel}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/proto/python ${wheel}/source
  COMMAND /usr/bin/python3 -m pip wheel --quiet --no-index --no-deps --no-build-isolation -w ${wheel}/made ${wheel}/source
  VERBATIM)
install(DIRECTORY ${wheel}/made/ DESTINATION ${CMAKE_INSTALL_DATADIR}/npcsim/proto/python COMPONENT server OPTIONAL)
install(FILES README.md TYPE DOC COMPONENT server)
install(DIRECTORY docs TYPE DOC COMPONENT server)
# The manual links to these as it finds them in the checkout.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DOCDIR} OUTPUT_VARIABLE data)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(folder proto scenarios)
  file(CREATE_LINK ${data}/npcsim/${folder} ${PROJECT_BINARY_DIR}/links/${folder} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${folder} TYPE DOC COMPONENT server)
endforeach()

# The program writes these itself, so they cannot go out of date.
if(NOT CMAKE_CROSSCOMPILING)
  set(manual ${PROJECT_BINARY_DIR}/manual)
  file(MAKE_DIRECTORY ${manual})
  add_custom_command(OUTPUT ${manual}/npcsim.1 ${manual}/npcsim.bash DEPENDS npcsim
    COMMAND npcsim manual > ${manual}/npcsim.1
    COMMAND npcsim manual --format bash > ${manual}/npcsim.bash)
  add_custom_target(man_page ALL DEPENDS ${manual}/npcsim.1)
  install(FILES ${manual}/npcsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT server)
  install(FILES ${manual}/npcsim.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
    RENAME npcsim COMPONENT server)
endif()

if(TARGET npcsim-viewer)
  install(TARGETS npcsim-viewer COMPONENT viewer)
  install(FILES viewer/npcsim-viewer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT viewer)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The npcsim project")
set(CPACK_PACKAGE_FILE_NAME npcsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME npcsim)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The npcsim program, with its built-in scenarios, schemas and manual.")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS npcsim-viewer)
set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME npcsim-viewer)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The window that watches and debugs a running server.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS "fonts-inter | fonts-dejavu-core")
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libnpcsim-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The engine as a C++ library, with its headers and CMake package.")
# Runs ldconfig, so that the library is found at once.
file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_DEV_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers)
include(CPack)
