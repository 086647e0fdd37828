#include "core/base/file.hpp"
#include "core/network/slurm.hpp"

#include <yaml.h>

#include <memory>

namespace radixrank {
namespace {

const char *const cure = "See topology.yaml(5).";

using Nodes = std::vector<const yaml_node_t *>;

class Document {
public:
    Document(std::string_view text, const std::string &path) : path_(path) {
        yaml_parser_t parser;
        if (yaml_parser_initialize(&parser) == 0)
            throw std::bad_alloc();
        const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner(
            &parser, yaml_parser_delete);
        yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char *>(text.data()),
                                     text.size());
        if (yaml_parser_load(&parser, &document_) == 0)
            throw Error(std::string(parser.problem ? parser.problem : "this is not YAML") + ".",
                        cure)
                .at(file_line(path, static_cast<int>(parser.problem_mark.line) + 1));
    }
    Document(const Document &) = delete;
    Document &operator=(const Document &) = delete;
    ~Document() { yaml_document_delete(&document_); }

    const yaml_node_t *root() { return yaml_document_get_root_node(&document_); }

    static int line_of(const yaml_node_t *node) {
        return static_cast<int>(node->start_mark.line) + 1;
    }

    // Null if there is none. A missing node has no fields, items or text.
    const yaml_node_t *field(const yaml_node_t *node, std::string_view name) {
        if (!is(node, YAML_MAPPING_NODE, "keys with values"))
            return nullptr;
        for (auto *pair = node->data.mapping.pairs.start; pair != node->data.mapping.pairs.top;
             pair++)
            if (lower(text(at(pair->key))) == name)
                return at(pair->value);
        return nullptr;
    }

    Nodes items(const yaml_node_t *node) {
        Nodes nodes;
        if (is(node, YAML_SEQUENCE_NODE, "a list"))
            for (auto *item = node->data.sequence.items.start;
                 item != node->data.sequence.items.top; item++)
                nodes.push_back(at(*item));
        return nodes;
    }

    std::string text(const yaml_node_t *node) const {
        if (!is(node, YAML_SCALAR_NODE, "a single value"))
            return "";
        return {reinterpret_cast<const char *>(node->data.scalar.value), node->data.scalar.length};
    }

    std::vector<SlurmEntry> entries(const yaml_node_t *list, const char *name_key) {
        std::vector<SlurmEntry> result;
        for (const yaml_node_t *item : items(list)) {
            result.push_back({.line = line_of(item),
                              .name = text(field(item, name_key)),
                              .nodes = text(field(item, "nodes")),
                              .switches = text(field(item, "children"))});
            if (result.back().name.empty())
                throw Error(std::string("this item has no '") + name_key + "'.", cure)
                    .at(file_line(path_, line_of(item)));
        }
        return result;
    }

private:
    const yaml_node_t *at(int index) { return yaml_document_get_node(&document_, index); }

    bool is(const yaml_node_t *node, yaml_node_type_t type, const std::string &expected) const {
        if (node && node->type != type)
            throw Error("expected " + expected + " here.", cure)
                .at(file_line(path_, line_of(node)));
        return node != nullptr;
    }

    const std::string &path_;
    yaml_document_t document_{};
};

} // namespace

SlurmTopology parse_topology_yaml(std::string_view text, const std::string &path) {
    // libyaml takes quadratic time over nested brackets.
    int depth = 0;
    for (const char c : text) {
        depth = std::max(0, depth + (c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0));
        if (depth > 100)
            throw Error("its brackets nest too deeply.", cure).at(printable(path));
    }
    Document document(text, path);
    const yaml_node_t *chosen = nullptr;
    for (const yaml_node_t *item : document.items(document.root())) {
        if (!document.field(item, "tree") && !document.field(item, "block"))
            continue;
        const std::string flag = lower(document.text(document.field(item, "cluster_default")));
        const bool is_default = flag == "true" || flag == "yes";
        if (!chosen || is_default)
            chosen = item;
        if (is_default)
            break;
    }
    SlurmTopology topology;
    const yaml_node_t *block = document.field(chosen, "block");
    topology.switches =
        document.entries(document.field(document.field(chosen, "tree"), "switches"), "switch");
    topology.blocks = document.entries(document.field(block, "blocks"), "block");
    for (const yaml_node_t *size : document.items(document.field(block, "block_sizes")))
        topology.block_sizes.push_back(document.text(size));
    return topology;
}

} // namespace radixrank
