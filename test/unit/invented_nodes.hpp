// Nodes with GPUs and network cards, and a process's variables, made up for a test.
#pragma once

#include "core/base/variables.hpp"
#include "core/topology/node_topology.hpp"

#include "unit/helpers.hpp"

namespace radixrank {

// Classes, vendors and models, as lstopo writes them.
constexpr const char *nvidia_card = "0302 [10de:20b0]";
constexpr const char *amd_card = "1200 [1002:74a0]";
constexpr const char *intel_card = "0380 [8086:0bd6]"; // of two tiles
constexpr const char *infiniband_card = "0207 [15b3:101b]";

// `names` are what libraries or the system call it, such as rsmi0 or mlx5_0.
inline std::string pci_device(int bus, const std::string &kind, const Words &names = {}) {
    std::string xml = R"(<object type="PCIDev" pci_busid="0000:)" + std::to_string(10 + bus) +
                      R"(:00.0" pci_type=")" + kind + R"( [0000:0000] 00">)";
    for (const std::string &name : names)
        xml += R"(<object type="OSDev" name=")" + name + R"(" osdev_type=")" +
               (kind == infiniband_card ? "3" : "1") + R"("/>)";
    return xml + "</object>";
}

// Two sockets, each one NUMA domain of four cores. Core c has the threads c and c + 8.
inline std::string two_socket_xml(const std::string &first_devices,
                                  const std::string &second_devices) {
    const auto object = [](const char *type, int index, int cpus, int nodes,
                           const std::string &inside) {
        std::ostringstream xml;
        xml << "<object type=\"" << type << "\" os_index=\"" << index << '"' << std::hex;
        for (const char *prefix : {" ", " complete_"})
            xml << prefix << "cpuset=\"0x" << cpus << '"' << prefix << "nodeset=\"0x" << nodes
                << '"';
        xml << '>' << inside << "</object>\n";
        return xml.str();
    };
    std::string sockets;
    for (const int socket : {0, 1}) {
        const int cpus = 0x0f0f << 4 * socket;
        const int nodes = 1 << socket;
        std::string inside = object("NUMANode", socket, cpus, nodes, "");
        for (int core = 4 * socket; core < 4 * socket + 4; core++)
            inside += object("Core", core, 0x101 << core, nodes,
                             object("PU", core, 1 << core, nodes, "") +
                                 object("PU", core + 8, 0x100 << core, nodes, ""));
        sockets += object("Package", socket, cpus, nodes,
                          inside + (socket == 0 ? first_devices : second_devices));
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology version=\"2.0\">\n" +
           object("Machine", 0, 0xffff, 3, sockets) + "</topology>\n";
}

inline NodeTopology two_socket_node(const std::string &first_devices = "",
                                    const std::string &second_devices = "") {
    return NodeTopology::from_xml(
        Scratch().file("node.xml", two_socket_xml(first_devices, second_devices)));
}

// GPUs 0 and 1 are on the second socket, and 2 and 3 on the first.
inline NodeTopology four_cards_of(const std::string &kind) {
    return two_socket_node(pci_device(3, kind) + pci_device(4, kind),
                           pci_device(1, kind) + pci_device(2, kind));
}

// Sets variables of this process while it lives.
class SetVariables {
public:
    explicit SetVariables(const std::map<std::string, std::string> &variables) {
        for (const auto &[name, value] : variables) {
            before_[name] = variable(name.c_str());
            setenv(name.c_str(), value.c_str(), 1);
        }
    }
    SetVariables(const SetVariables &) = delete;
    SetVariables &operator=(const SetVariables &) = delete;
    ~SetVariables() {
        for (const auto &[name, value] : before_)
            value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }

private:
    std::map<std::string, std::optional<std::string>> before_;
};

} // namespace radixrank
