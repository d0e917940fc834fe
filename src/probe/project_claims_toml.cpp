#include "config/toml_file.hpp"
#include "probe/project_claims.hpp"

namespace cudaenv {
namespace {

size_t line_of(const toml::node& node) {
  return node.source().begin.line;
}

/// A list of requirements, a table of such lists, or a table of packages with their versions.
void add_packages(Claims& claims, const toml::node& node) {
  if (const auto* list = node.as_array()) {
    for (const auto& item : *list) add_package_claim(claims, item.value_or(""), line_of(item));
  }
  if (!node.is_table()) return;
  for (const auto& [key, value] : *node.as_table()) {
    const toml::node_view package(value);
    // mise has a back end before the name, and takes a list of versions.
    const std::string_view name = line_after(key.str(), ":").value_or(key.str());
    const auto given = value.is_array()   ? package[0]
                       : value.is_table() ? package["version"]
                                          : package;
    const std::string version =
        given.is_number() ? std::to_string(given.value_or(0.0)) : given.value_or("");
    if (given.is_floating_point()) {
      add_package_claim(claims, cat(name, "=", version.substr(0, version.find('.') + 2)),
                        line_of(value));
    } else {
      add_package_claim(
          claims, cat(name, " ", given.is_integer() ? std::to_string(given.value_or(0)) : version),
          line_of(value));
    }
    if (value.is_array()) add_packages(claims, value);
  }
}

void add_table(Claims& claims, const toml::table& table) {
  if (const toml::node* version = table.get("version");
      version != nullptr && table.contains("source")) {
    // A lock's package, whose wheels and dependencies say nothing more.
    add_package_claim(claims, cat(table["name"].value_or(""), "==", version->value_or("")),
                      line_of(*version));
    add_address_claim(claims, table["source"]["registry"].value_or(""), line_of(*version));
    return;
  }
  for (const auto& [key, node] : table) {
    const size_t before = claims.size();
    if (matches_any(words("*dependencies dependency-groups requires tools"), key.str())) {
      add_packages(claims, node);
    }
    for (size_t at = before; at < claims.size() && key == "optional-dependencies"; ++at) {
      claims[at].weight = std::max(claims[at].weight, Claim::Weight::implied);
    }
    if (const auto* inner = node.as_table()) add_table(claims, *inner);
    add_address_claim(claims, node.value_or(""), line_of(node));
    if (!node.is_array()) continue;
    for (const auto& item : *node.as_array()) {
      if (const auto* inner = item.as_table()) add_table(claims, *inner);
      if (matches_any(words("channels *url* find-links"), key.str())) {
        add_address_claim(claims, item.value_or(""), line_of(item));
      }
    }
  }
}

}  // namespace

Claims toml_claims(std::string_view text, const std::string& path) {
  Claims claims;
  add_table(claims, parse_toml(text, std::nullopt, path, "correct that line"));
  return claims;
}

}  // namespace cudaenv
