#include "core/network/slurm_conf.hpp"

#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/network/name_list.hpp"

#include <filesystem>
#include <set>

namespace radixrank {
namespace {

const char *const conf_forms = "Write lines such as SwitchName=s0 Nodes=node[01-16], or give a "
                               "topology.yaml or the output of ibnetdiscover.";

// The line's KEY=VALUE words, without quotes and without the blanks that may stand inside one.
Words settings_in(std::string_view line) {
    Words words;
    bool is_quoted = false;
    bool had_blank = true;
    for (const char c : line) {
        const bool is_blank = c == ' ' || c == '\t';
        if (is_blank && !is_quoted) {
            had_blank = true;
            continue;
        }
        const bool goes_on =
            !words.empty() && !words.back().empty() &&
            (c == '=' || c == ',' || contains(std::string_view("=,"), words.back().back()));
        if (std::exchange(had_blank, false) && !goes_on)
            words.emplace_back();
        if (c == '"')
            is_quoted = !is_quoted;
        else
            words.back() += c;
    }
    return words;
}

// Slurm takes any of its ways to write a count.
std::optional<double> link_speed(const std::string &text) {
    const std::string word = lower(text);
    if (word == "unlimited" || word == "infinite")
        return 0xffffffff;
    const bool in_thousands = !word.empty() && word.back() == 'k';
    const double speed =
        parse_number(word.substr(0, word.size() - (in_thousands ? 1 : 0))).value_or(-1);
    if (speed < 0 || speed > 1e15)
        return std::nullopt;
    return std::max(speed * (in_thousands ? 1024 : 1), 1.0);
}

class ConfReader {
public:
    explicit ConfReader(const std::string &path)
        : folder_(std::filesystem::path(path).parent_path()) {}

    void read(std::string_view text, const std::string &path) {
        bytes_ += text.size();
        std::string line;
        for (int number = 1; !text.empty(); number++) {
            auto part = take(text, "\n");
            line += trim(take(part, "#"));
            if (!line.empty() && line.back() == '\\') {
                line.back() = ' ';
                if (!text.empty())
                    continue;
            }
            if (!line.empty())
                read_line(std::exchange(line, ""), file_line(path, number));
        }
    }

    SlurmTopology finish() {
        if (topology_.block_sizes.empty() && printed_sizes_.size() > 1)
            for (const auto size : printed_sizes_)
                topology_.block_sizes.push_back(std::to_string(size));
        return std::move(topology_);
    }

private:
    void read_line(const std::string &line, const std::string &place) {
        from_source(place, [&] {
            const Words words = settings_in(line);
            if (words.size() == 2 && lower(words[0]) == "include")
                include(words[1]);
            else
                read_settings(words, place);
        });
    }

    // Slurm looks in its own folder, whichever file names another.
    void include(std::string name) {
        if (name.find("%c") != std::string::npos) {
            const char *cluster = std::getenv("SLURM_CLUSTER_NAME");
            if (!cluster)
                throw Error("%c stands for the cluster's name, which is not known here.",
                            "Set SLURM_CLUSTER_NAME.");
            name = replaced(name, "%c", lower(cluster));
        }
        const std::string path = folder_ / name;
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(path, ignored))
            throw Error("the included " + quote(path) + " is not a file.",
                        "Copy it here too, or save the output of `scontrol show topology`.");
        if (!included_.insert(std::filesystem::canonical(path, ignored)).second)
            throw Error(quote(path) + " is included twice.", "Remove one Include.");
        if (depth_ == 16 || bytes_ > longest_slurm_file)
            throw Error("the included files are more than 16 deep, or more than 32 MiB.",
                        "Save the output of `scontrol show topology`, and give that.");
        depth_++;
        read(read_text_file(path, longest_slurm_file), path);
        depth_--;
    }

    void read_settings(const Words &words, const std::string &place) {
        // What only scontrol prints, and we have no need of.
        static constexpr std::string_view passed_over[] = {"level", "blockindex", "ringsize",
                                                           "dims", "anchors"};
        SlurmEntry entry{.place = place};
        std::vector<SlurmEntry> *list = nullptr;
        bool repeats_others = false;
        for (std::string_view value : words) {
            const std::string key = lower(take(value, "="));
            const std::string text(value == "(null)" ? "" : value);
            if (auto *named = list_for(key)) {
                list = named;
                entry.name = text;
            } else if (key == "nodes" || key == "switches") {
                (key == "nodes" ? entry.nodes : entry.switches) = text;
            } else if (const auto speed = key == "linkspeed" ? link_speed(text) : std::nullopt) {
                entry.speed = *speed;
            } else if (key == "blocksizes") {
                topology_.block_sizes = list_items(text, ",");
            } else if (key == "blocksize") {
                printed_sizes_.insert(parse_unsigned(text, 1 << 30).value_or(0));
            } else if (key == "aggregatedblock" || key == "placementdims") {
                repeats_others = true;
            } else if (!contains(passed_over, key)) {
                throw Error("cannot read " + quote(key + (text.empty() ? "" : "=" + text)) + ".",
                            conf_forms);
            }
        }
        if (repeats_others)
            return;
        if (entry.name.empty() && (list || !entry.nodes.empty() || !entry.switches.empty()))
            throw Error("this line names no switch, block or ring.", conf_forms);
        if (list) {
            entries_.add(1);
            list->push_back(std::move(entry));
        }
    }

    // scontrol sorts a torus's nodes by name, so their places are lost, and it counts as a switch.
    std::vector<SlurmEntry> *list_for(const std::string &key) {
        return key == "switchname" || key == "torusname" ? &topology_.switches
               : key == "blockname"                      ? &topology_.blocks
               : key == "ringname"                       ? &topology_.rings
                                                         : nullptr;
    }

    std::filesystem::path folder_;
    SlurmTopology topology_;
    std::set<std::uint64_t> printed_sizes_; // of scontrol's blocks, single and aggregated
    std::set<std::string> included_;
    NameCount entries_;
    std::size_t bytes_ = 0;
    int depth_ = 0;
};

} // namespace

SlurmTopology parse_topology_conf(std::string_view text, const std::string &path) {
    ConfReader reader(path);
    reader.read(text, path);
    return reader.finish();
}

} // namespace radixrank
