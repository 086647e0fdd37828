#include "core/network/network_source.hpp"

#include "core/base/file.hpp"
#include "core/network/host_pattern.hpp"
#include "core/network/infiniband.hpp"
#include "core/network/slurm_conf.hpp"
#include "core/network/slurm_yaml.hpp"

#include <filesystem>

namespace radixrank {
namespace {

bool is_yaml(std::string_view text) {
    while (!text.empty())
        if (const auto line = trim(take(text, "\n")); !line.empty() && line.front() != '#')
            return contains(std::string_view("-[{%"), line.front());
    return false;
}

// In FILE#NAME, the name is that of one of the file's topologies.
Network read_network_file(const std::string &source) {
    std::error_code ignored;
    const auto mark =
        std::filesystem::exists(source, ignored) ? std::string::npos : source.rfind('#');
    const std::string path = source.substr(0, mark);
    const std::string name = mark == std::string::npos ? "" : source.substr(mark + 1);
    if (contains(source, '(') && !std::filesystem::exists(path, ignored))
        throw Error("there is no file " + quote(source) + ".",
                    "If this is a pattern for the hosts' names, write pattern: before it.");
    const std::string text = read_text_file(path, 256 * mebibyte);
    if (name.empty() && is_ibnetdiscover(text))
        return parse_ibnetdiscover(text, path);
    if (text.size() > longest_slurm_file)
        throw Error("it is longer than the 32 MiB that a topology of Slurm's may be.",
                    "Check that it is the right file.")
            .at(printable(path));
    if (is_yaml(text))
        return network_of(parse_topology_yaml(text, path, name), path);
    if (!name.empty())
        throw Error("only a topology.yaml has topologies with names.",
                    "Leave out the #" + printable(name) + ".")
            .at(printable(path));
    return network_of(parse_topology_conf(text, path), path);
}

} // namespace

Network read_network(const std::string &source, const Words &hosts) {
    Network network =
        is_host_pattern(source)
            ? from_source(printable(source), [&] { return network_from_pattern(source, hosts); })
            : read_network_file(source);
    network.source = source;
    return network;
}

} // namespace radixrank
