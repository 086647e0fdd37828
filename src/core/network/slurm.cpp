#include "core/network/slurm.hpp"

#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/network/host_list.hpp"

namespace radixrank {
namespace {

const char *const forms = "Write lines such as SwitchName=s0 Nodes=node[01-16], or give a "
                          "topology.yaml or the output of ibnetdiscover.";

void read_conf_line(const std::string &line, int number, SlurmTopology &topology) {
    SlurmEntry entry{.line = number};
    std::vector<SlurmEntry> *list = nullptr;
    const std::string tight = replaced(replaced(replaced(line, " =", "="), "= ", "="), ", ", ",");
    for (auto value : words_of(tight)) {
        const std::string key = lower(take(value, "="));
        const std::string text = replaced(std::string(value), "\"", "");
        if (key == "switchname" || key == "blockname") {
            list = key == "switchname" ? &topology.switches : &topology.blocks;
            entry.name = text;
        } else if (key == "nodes") {
            entry.nodes = text;
        } else if (key == "switches") {
            entry.switches = text;
        } else if (key == "linkspeed" && parse_number(text).value_or(-1) >= 0) {
            entry.speed = std::max(parse_number(text).value_or(1), 1.0);
        } else if (key == "blocksizes") {
            topology.block_sizes = list_items(text, ",");
        } else if (key != "level" && key != "blockindex" && key != "blocksize") { // scontrol's
            throw Error("cannot read " + quote(key + (text.empty() ? "" : "=" + text)) + ".",
                        forms);
        }
    }
    if (entry.name.empty() && (list || !entry.nodes.empty() || !entry.switches.empty()))
        throw Error("this line names no switch or block.", forms);
    if (list)
        list->push_back(entry);
}

SlurmTopology parse_conf(std::string_view text, const std::string &path) {
    SlurmTopology topology;
    std::string pending;
    each_line(std::string(text) + "\n\n", path, [&](std::string_view line, int number) {
        pending += line.substr(0, line.find('#'));
        pending = trim(pending);
        if (!pending.empty() && pending.back() == '\\')
            pending.back() = ' ';
        else
            read_conf_line(std::exchange(pending, ""), number, topology);
    });
    return topology;
}

bool is_yaml(std::string_view text) {
    while (!text.empty())
        if (const auto line = trim(take(text, "\n")); !line.empty() && line.front() != '#')
            return line.front() == '-' || line.front() == '[' || line.front() == '%';
    return false;
}

// Consecutive blocks make up larger ones: of the stated sizes, or else of each power of two.
void add_blocks(SlurmTopology &topology) {
    std::vector<std::uint64_t> sizes;
    for (const auto &text : topology.block_sizes) {
        sizes.push_back(parse_unsigned(text, 1 << 30).value_or(0));
        if (sizes.back() == 0 || (sizes.size() > 1 && sizes.back() % sizes[sizes.size() - 2] != 0))
            throw Error(quote(text) + " cannot be a block size.",
                        "Each must be a multiple of the one before, as in 8,16,32.");
    }
    std::vector<std::string> names;
    for (const auto &block : topology.blocks) {
        topology.switches.push_back(block);
        names.push_back(block.name);
    }
    for (std::size_t tier = 1; names.size() > 1; tier++) {
        const std::size_t width = sizes.empty()         ? 2
                                  : tier < sizes.size() ? sizes[tier] / sizes[tier - 1]
                                                        : names.size();
        std::vector<std::string> above;
        for (std::size_t i = 0; i < names.size(); i++) {
            if (i % width == 0) {
                above.push_back("blocks_" + std::to_string(tier) + "_" + std::to_string(i));
                topology.switches.push_back({.line = 0, .name = above.back()});
            }
            topology.switches.back().switches += names[i] + ",";
        }
        names = above;
    }
}

class Builder {
public:
    Builder(const std::vector<SlurmEntry> &entries, const std::string &path)
        : entries_(entries), path_(path) {}

    Network build() {
        for (const auto &entry : entries_) {
            if (!switches_.emplace(entry.name, count_of(switches_)).second)
                throw Error(quote(entry.name) + " is defined twice.", "Remove one.")
                    .at(place(entry));
            network_.devices.push_back(
                {.name = entry.name, .is_switch = true, .height = 0, .lid = 0});
        }
        children_.resize(entries_.size());
        for (int i = 0; i < count_of(entries_); i++)
            from_source(place(entries_[i]), [&] { connect_children(i); });
        for (int i = 0; i < count_of(entries_); i++)
            height_of(i, 0);
        return std::move(network_);
    }

private:
    std::string place(const SlurmEntry &entry) const { return file_line(path_, entry.line); }

    void connect(int parent, int child, double speed) {
        if (++links_ > 1 << 22)
            throw Error("the network has more than 4,194,304 links.", "Check its ranges.");
        network_.devices[parent].links.push_back({.to = child, .port = 0, .speed = speed});
        network_.devices[child].links.push_back({.to = parent, .port = 0, .speed = speed});
    }

    void connect_children(int parent) {
        const SlurmEntry &entry = entries_[parent];
        for (const auto &name : expand_hosts(entry.switches)) {
            const auto child = switches_.find(name);
            if (child == switches_.end())
                throw Error("there is no switch " + quote(name) + ".",
                            "Define it, or take it out of this list.");
            children_[parent].push_back(child->second);
            connect(parent, child->second, entry.speed);
        }
        // A switch's nodes are those of its children, which `scontrol show topology` repeats.
        for (const auto &name : expand_hosts(entry.switches.empty() ? entry.nodes : "")) {
            const auto [host, fresh] = hosts_.try_emplace(name, count_of(network_.devices));
            if (fresh)
                network_.devices.push_back(
                    {.name = name, .is_switch = false, .height = 0, .lid = 0});
            connect(parent, host->second, entry.speed);
        }
    }

    int height_of(int index, int depth) {
        int &height = network_.devices[index].height;
        if (height < 0 || depth > 100)
            throw Error("the switch " + quote(entries_[index].name) +
                            (height < 0 ? " is below itself." : " is over 100 switches down."),
                        "Break the loop: a switch lists only those under it.")
                .at(place(entries_[index]));
        if (height == 0) {
            height = -1;
            int below = 0;
            for (const int child : children_[index])
                below = std::max(below, height_of(child, depth + 1));
            height = below + 1;
        }
        return height;
    }

    const std::vector<SlurmEntry> &entries_;
    const std::string &path_;
    Network network_;
    std::map<std::string, int> switches_;
    std::map<std::string, int> hosts_;
    std::vector<std::vector<int>> children_;
    int links_ = 0;
};

} // namespace

Network parse_slurm_topology(std::string_view text, const std::string &path) {
    SlurmTopology topology =
        is_yaml(text) ? parse_topology_yaml(text, path) : parse_conf(text, path);
    from_source(printable(path), [&] {
        add_blocks(topology);
        if (topology.switches.empty())
            throw Error("there is no switch or block in this file.", forms);
    });
    return Builder(topology.switches, path).build();
}

} // namespace radixrank
