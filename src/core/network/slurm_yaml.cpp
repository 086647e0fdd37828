#include "core/network/slurm_yaml.hpp"

#include "core/base/file.hpp"

#include <yaml.h>

#include <memory>

namespace radixrank {
namespace {

const char *const cure = "See topology.yaml(5).";

using Nodes = std::vector<const yaml_node_t *>;

class Document {
public:
    Document(std::string_view text, const std::string &path)
        : path_(path), work_left_(16 * (text.size() + mebibyte)) {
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

    std::string place_of(const yaml_node_t *node) const {
        return file_line(path_, static_cast<std::int64_t>(node->start_mark.line) + 1);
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
                if (const yaml_node_t *found = at(*item))
                    nodes.push_back(found);
        return nodes;
    }

    std::string text(const yaml_node_t *node) {
        if (!is(node, YAML_SCALAR_NODE, "a single value"))
            return "";
        spend(node->data.scalar.length);
        return std::string(scalar(node));
    }

    // A host list, which may also be written as a list of them.
    std::string names(const yaml_node_t *node) {
        if (!node || node->type != YAML_SEQUENCE_NODE)
            return text(node);
        return join(items(node), ",", [&](const yaml_node_t *item) { return text(item); });
    }

private:
    static std::string_view scalar(const yaml_node_t *node) {
        return {reinterpret_cast<const char *>(node->data.scalar.value), node->data.scalar.length};
    }

    // `scontrol show topoconf` prints the fields that are not set as null.
    const yaml_node_t *at(int index) {
        spend(8);
        const yaml_node_t *node = yaml_document_get_node(&document_, index);
        const bool is_plain =
            node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        return is_plain && (scalar(node).empty() || scalar(node) == "~" || scalar(node) == "null")
                   ? nullptr
                   : node;
    }

    // Through aliases, a short file can stand for any amount of text.
    void spend(std::size_t work) {
        if (work > work_left_)
            throw Error("its aliases repeat too much.", "Write the topology out.")
                .at(printable(path_));
        work_left_ -= work;
    }

    bool is(const yaml_node_t *node, yaml_node_type_t type, const std::string &expected) const {
        if (node && node->type != type)
            throw Error("expected " + expected + " here.", cure).at(place_of(node));
        return node != nullptr;
    }

    const std::string &path_;
    std::size_t work_left_;
    yaml_document_t document_{};
};

std::vector<SlurmEntry> entries_in(Document &document, const yaml_node_t *list, const char *kind) {
    std::vector<SlurmEntry> entries;
    for (const yaml_node_t *item : document.items(list)) {
        entries.push_back({.place = document.place_of(item),
                           .name = document.text(document.field(item, kind)),
                           .nodes = document.names(document.field(item, "nodes")),
                           .switches = document.names(document.field(item, "children"))});
        if (entries.back().name.empty())
            throw Error(std::string("this item has no '") + kind + "'.", cure)
                .at(entries.back().place);
    }
    return entries;
}

// The x, y and z of a field of `item`. Where `least` is 0, they may be left out.
SlurmTorus::Point point_in(Document &document, const yaml_node_t *item, const std::string &key,
                           int least) {
    SlurmTorus::Point point = {};
    for (int axis = 0; axis < 3; axis++) {
        const std::string text = document.text(
            document.field(document.field(item, key), std::string_view("xyz").substr(axis, 1)));
        const auto number = parse_unsigned(text.empty() ? "0" : text, 65535);
        if (!number || static_cast<int>(*number) < least)
            throw Error("'" + key + "' needs an x, a y and a z from " + std::to_string(least) +
                            " to 65535.",
                        cure)
                .at(document.place_of(item));
        point.at(axis) = static_cast<int>(*number);
    }
    return point;
}

SlurmTorus torus_in(Document &document, const yaml_node_t *item) {
    SlurmTorus torus{.place = document.place_of(item),
                     .extents = point_in(document, item, "dims", 1)};
    const Nodes regions = document.items(document.field(item, "regions"));
    for (const yaml_node_t *region : regions.empty() ? Nodes{item} : regions)
        torus.regions.push_back({.corner = point_in(document, region, "anchor", 0),
                                 .extents = point_in(document, region, "dims", 1),
                                 .nodes = document.names(document.field(region, "nodes"))});
    return torus;
}

SlurmTopology topology_in(Document &document, const yaml_node_t *item) {
    const auto list = [&](const char *kind, const char *key) {
        return document.field(document.field(item, kind), key);
    };
    SlurmTopology topology;
    topology.switches = entries_in(document, list("tree", "switches"), "switch");
    topology.blocks = entries_in(document, list("block", "blocks"), "block");
    for (const yaml_node_t *size : document.items(list("block", "block_sizes")))
        topology.block_sizes.push_back(document.text(size));
    topology.rings = entries_in(document, list("ring", "rings"), "ring");
    for (const yaml_node_t *torus : document.items(list("torus3d", "toruses")))
        topology.tori.push_back(torus_in(document, torus));
    return topology;
}

// libyaml takes quadratic time over nested brackets.
void check_nesting(std::string_view text, const std::string &path) {
    int depth = 0;
    for (const char c : text) {
        depth = std::max(0, depth + (c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0));
        if (depth > 100)
            throw Error("its brackets nest too deeply.", cure).at(printable(path));
    }
}

bool is_true(const std::string &text) { return lower(text) == "true" || lower(text) == "yes"; }

} // namespace

SlurmTopology parse_topology_yaml(std::string_view text, const std::string &path,
                                  const std::string &name) {
    check_nesting(text, path);
    Document document(text, path);
    const Nodes items = document.items(document.root());
    if (items.empty())
        return {};
    const auto name_of = [&](const yaml_node_t *item) {
        return document.text(document.field(item, "topology"));
    };
    const std::string choices = "Its topologies are " + printable(join(items, ", ", name_of)) +
                                ". To choose one, write " + printable(path) + "#NAME.";
    auto chosen = std::find_if(items.begin(), items.end(), [&](const yaml_node_t *item) {
        return name.empty() ? is_true(document.text(document.field(item, "cluster_default")))
                            : name_of(item) == name;
    });
    if (chosen == items.end() && !name.empty())
        throw Error("there is no topology " + quote(name) + ".", choices).at(printable(path));
    if (chosen == items.end())
        chosen = items.begin(); // as Slurm does
    SlurmTopology topology = topology_in(document, *chosen);
    for (auto other = items.begin(); other != items.end() && name.empty() && topology.is_empty();
         ++other) {
        topology = topology_in(document, *other);
        topology.warning = "warning: " + printable(path) + ": the default topology " +
                           quote(name_of(*chosen)) + " has no switches, so " +
                           quote(name_of(*other)) + " is used.\n" + choices;
    }
    if (topology.is_empty() && items.size() > 1)
        throw Error("the topology " + quote(name_of(*chosen)) + " has no switches.", choices)
            .at(printable(path));
    if (items.size() > 1)
        topology.other_topologies = choices;
    return topology;
}

} // namespace radixrank
