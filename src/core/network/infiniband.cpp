#include "core/network/infiniband.hpp"

#include "core/base/file.hpp"

#include <charconv>
#include <filesystem>
#include <set>

namespace radixrank {
namespace {

using Fields = std::vector<std::string_view>;

[[noreturn]] void refuse(const std::string &tool) {
    throw Error("this line is not as " + tool + " prints it.", "Save its output again, unchanged.");
}

int number_in(std::string_view text) {
    const auto number = parse_unsigned(text, 65535);
    if (!number)
        refuse("ibnetdiscover");
    return static_cast<int>(*number);
}

// Without "0x", "S-" or leading zeros, which the tools write differently.
std::string guid_of(std::string_view text) {
    text.remove_prefix(std::min<std::size_t>(2, text.size()));
    return lower(text.substr(std::min(text.find_first_not_of('0'), text.size())));
}

// Gbit/s of "4xQDR" or "4x QDR".
double speed_of(std::string text) {
    static constexpr std::pair<std::string_view, double> lanes[] = {
        {"sdr", 2},  {"ddr", 4},  {"qdr", 8},   {"fdr10", 10}, {"fdr", 13.64},
        {"edr", 25}, {"hdr", 50}, {"ndr", 100}, {"xdr", 200}};
    text = lower(text);
    std::string_view rate = text;
    const auto width = static_cast<double>(parse_unsigned(take(rate, "x"), 64).value_or(4));
    for (const auto &[name, speed] : lanes)
        if (rate == name)
            return std::max(width, 1.0) * speed;
    return 32;
}

// What stands between the first `open` and the next `close`; the text then starts after that.
std::string_view between(std::string_view &text, const char *open, const char *close) {
    take(text, open);
    return take(text, close);
}

int lid_in(std::string_view text) {
    const auto words = words_of(text);
    const auto lid = std::find(words.begin(), words.end(), "lid");
    if (lid == words.end() || lid + 1 == words.end())
        refuse("ibnetdiscover");
    return number_in(lid[1]);
}

// "SW" or "CA", a LID, a port, a GUID.
bool is_port_line(const Fields &words) {
    return words.size() > 3 && (words[0] == "SW" || words[0] == "CA") &&
           starts_with(words[3], "0x");
}

bool is_node_line(std::string_view line, const Fields &words) {
    return words.size() > 2 && (words[0] == "Switch" || words[0] == "Ca" || words[0] == "Rt") &&
           all_digits(words[1]) && line.find('"') != std::string_view::npos;
}

// Both formats list a cable from each of its ends.
class FabricReader {
public:
    void read_line(std::string_view line) {
        line = trim(line);
        const auto words = words_of(line);
        if (is_port_line(words))
            read_port_line(line, words);
        else if (is_node_line(line, words))
            read_node_line(line, words[0] == "Switch");
        else if (starts_with(line, "["))
            read_link_line(line);
    }

    Network network;

private:
    struct End {
        bool is_switch = false;
        std::string guid;
        std::string name;
        int lid = 0;
        int port = 0;
    };

    int device_at(const End &end) {
        const auto [entry, fresh] = devices_.try_emplace({end.guid, end.is_switch ? 0 : end.port},
                                                         count_of(network.devices));
        if (fresh)
            network.devices.push_back({.name = end.name,
                                       .is_switch = end.is_switch,
                                       .height = 0,
                                       .lid = end.lid,
                                       .guid = end.guid});
        return entry->second;
    }

    void connect(const End &a, const End &b, double speed) {
        const int first = device_at(a);
        const int second = device_at(b);
        if (plugged_.emplace(first, a.port).second)
            network.devices[first].links.push_back({.to = second, .port = a.port, .speed = speed});
        if (plugged_.emplace(second, b.port).second)
            network.devices[second].links.push_back({.to = first, .port = b.port, .speed = speed});
    }

    // SW 25 17 0xGUID 4x QDR - CA 275 1 0xGUID ( 'name' - 'name' )
    void read_port_line(std::string_view line, const Fields &words) {
        const auto dash = std::find(words.begin() + 4, words.end(), "-") - words.begin();
        const auto names = line.find("( '");
        if (names == std::string_view::npos && dash > 6 && line.back() == '\'')
            return; // nothing is plugged in
        const auto middle = line.find("' - '", names);
        if (dash != 6 || words.size() < 12 || middle == std::string_view::npos ||
            line.back() != ')')
            refuse("ibnetdiscover -p");
        const auto end_at = [&](std::size_t i, std::string_view name) {
            return End{.is_switch = words[i] == "SW",
                       .guid = guid_of(words[i + 3]),
                       .name = std::string(name.substr(0, name.rfind('\''))),
                       .lid = number_in(words[i + 1]),
                       .port = number_in(words[i + 2])};
        };
        connect(end_at(0, line.substr(names + 3, middle - names - 2)),
                end_at(7, line.substr(middle + 5)),
                speed_of(std::string(words[4]) + std::string(words[5])));
    }

    // Switch 65 "S-GUID" # "name" enhanced port 0 lid 73 lmc 0
    void read_node_line(std::string_view line, bool is_switch) {
        node_.is_switch = is_switch;
        node_.guid = guid_of(between(line, "\"", "\""));
        node_.name = between(line, "\"", "\"");
        node_.lid = is_switch ? lid_in(line) : 0;
    }

    // [1] "H-GUID"[1](GUID) # "name" lid 647 4xNDR, where an adapter's own lid follows the #.
    void read_link_line(std::string_view line) {
        if (node_.guid.empty())
            refuse("ibnetdiscover");
        node_.port = number_in(between(line, "[", "]"));
        End other;
        const auto id = between(line, "\"", "\"");
        other.is_switch = starts_with(id, "S");
        other.guid = guid_of(id);
        other.port = number_in(between(line, "[", "]"));
        const auto own = take(line, "\"");
        if (!node_.is_switch)
            node_.lid = lid_in(own);
        other.name = take(line, "\"");
        other.lid = lid_in(line);
        const auto words = words_of(line);
        connect(node_, other, speed_of(std::string(words.size() > 2 ? words[2] : "")));
    }

    End node_; // whose links are being listed
    std::map<std::pair<std::string, int>, int> devices_;
    std::set<std::pair<int, int>> plugged_;
};

void read_tables(const std::string &path, std::map<std::string, ForwardingTable> &tables) {
    ForwardingTable *table = nullptr;
    each_line(read_text_file(path, 512 * mebibyte), path, [&](std::string_view line, int number) {
        const auto words = words_of(line);
        const auto guid = std::find(words.begin(), words.end(), "guid");
        if (starts_with(trim(line), "Unicast lids")) {
            if (guid == words.end() || guid + 1 == words.end())
                refuse("ibroute");
            table = &tables[guid_of(guid[1])];
            table->source = file_line(path, number);
        } else if (table && words.size() > 1 && starts_with(words[0], "0x")) {
            int lid = 0;
            const char *end = words[0].data() + words[0].size();
            const auto port = parse_unsigned(words[1], 255);
            if (!port || std::from_chars(words[0].data() + 2, end, lid, 16).ptr != end)
                refuse("ibroute");
            table->ports[lid] = static_cast<int>(*port);
        }
    });
}

} // namespace

bool is_ibnetdiscover(std::string_view text) {
    while (!text.empty()) {
        const auto line = take(text, "\n");
        const auto words = words_of(line);
        if (is_port_line(words) || is_node_line(line, words))
            return true;
    }
    return false;
}

Network parse_ibnetdiscover(std::string_view text, const std::string &path) {
    FabricReader reader;
    each_line(text, path, [&](std::string_view line, int) { reader.read_line(line); });
    return std::move(reader.network);
}

std::map<std::string, ForwardingTable> read_forwarding_tables(const std::string &path) {
    const auto names = names_in_folder(path);
    std::set<std::string> files;
    if (!names)
        files = {path};
    for (const auto &name : names.value_or(std::vector<std::string>()))
        if (const auto file = std::filesystem::path(path) / name; is_regular_file(file))
            files.insert(file.string());
    std::map<std::string, ForwardingTable> tables;
    for (const auto &file : files)
        read_tables(file, tables);
    if (tables.empty())
        throw Error("there is no forwarding table in " + quote(path) + ".",
                    "Save the output of `ibroute LID` for each switch there.");
    return tables;
}

} // namespace radixrank
