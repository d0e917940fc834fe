// toml++'s parser is compiled once, here, rather than in every file that reads TOML.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
