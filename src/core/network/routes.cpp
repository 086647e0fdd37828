#include "core/network/routes.hpp"

#include "core/base/file.hpp"
#include "core/network/infiniband.hpp"

namespace radixrank {
namespace {

class Router {
public:
    Router(const Network &network, const std::vector<std::string> &hosts,
           const std::string &tables_path)
        : network_(network), hosts_(hosts), tables_path_(tables_path),
          numbers_(network.devices.size(), -1) {
        for (const auto &ports : network.devices_of(hosts))
            ports_.push_back(ports.front());
        if (!tables_path.empty())
            tables_ = read_forwarding_tables(tables_path);
    }

    Routes run() {
        for (const int port : ports_)
            routes_.uplinks.push_back(link_number(port, 0));
        for (int to = 0; to < count_of(ports_); to++) {
            if (tables_.empty())
                measure_distances(ports_[to]);
            for (int from = 0; from < count_of(ports_); from++)
                if (ports_[from] != ports_[to])
                    trace(from, to);
        }
        const double least =
            *std::min_element(routes_.slownesses.begin(), routes_.slownesses.end());
        for (double &slowness : routes_.slownesses)
            slowness /= least;
        return std::move(routes_);
    }

private:
    // Switches and links are numbered as routes first use them.
    int link_number(int device, int index) {
        const auto [entry, fresh] = links_.try_emplace({device, index}, routes_.links());
        const auto &link = network_.devices[device].links[index];
        if (fresh && network_.devices[link.to].is_switch && numbers_[link.to] < 0) {
            numbers_[link.to] = static_cast<int>(routes_.next.size() / ports_.size());
            if (routes_.next.size() > 1 << 27)
                throw Error("the job has too many nodes and switches to route.",
                            "Map it without routes.");
            routes_.next.resize(routes_.next.size() + ports_.size(), -1);
        }
        if (fresh) {
            routes_.heads.push_back(numbers_[link.to]);
            routes_.slownesses.push_back(1 / link.speed);
        }
        return entry->second;
    }

    // A route takes the added top switch only if there is no other.
    void measure_distances(int target) {
        distances_.assign(network_.devices.size(), -1);
        const int top = network_.added_top;
        const int longest = count_of(network_.devices);
        if (top >= 0)
            distances_[top] = longest;
        measure_from(target, 0);
        if (top >= 0)
            measure_from(top, longest);
    }

    void measure_from(int start, int distance) {
        distances_[start] = distance;
        std::vector<int> queue = {start};
        for (std::size_t i = 0; i < queue.size(); i++) {
            for (const auto &link : network_.devices[queue[i]].links) {
                if (network_.devices[link.to].is_switch && distances_[link.to] < 0) {
                    distances_[link.to] = distances_[queue[i]] + 1;
                    queue.push_back(link.to);
                }
            }
        }
    }

    Error no_route(int from, int to, const std::string &cause, const std::string &source) const {
        return Error("there is no route from " + printable(hosts_[from]) + " to " +
                         printable(hosts_[to]) + ": " + cause + ".",
                     tables_.empty() ? "Use hosts of one fabric."
                                     : "Save ibnetdiscover's output and every switch's ibroute "
                                       "table at one time.")
            .at(source);
    }

    int shortest_link(int device, int from, int to) const {
        const auto &links = network_.devices[device].links;
        std::vector<int> closer;
        int least = distances_[device] - 1;
        for (int i = 0; i < count_of(links); i++) {
            const int distance = distances_[links[i].to];
            if (distance < 0 || distance > least)
                continue;
            if (std::exchange(least, distance) > distance)
                closer.clear();
            closer.push_back(i);
        }
        if (closer.empty())
            throw no_route(from, to, "no switches join them", printable(network_.source));
        return closer[to % closer.size()];
    }

    int tabled_link(int index, int from, int to, bool looping) const {
        const auto &device = network_.devices[index];
        const std::string name = "the switch " + quote(device.name);
        const auto table = tables_.find(device.guid);
        if (table == tables_.end())
            throw no_route(from, to, name + " has no table", printable(tables_path_));
        const int lid = network_.devices[ports_[to]].lid;
        const auto port = table->second.ports.find(lid);
        for (int i = 0; port != table->second.ports.end() && i < count_of(device.links); i++) {
            const auto &link = device.links[i];
            if (!looping && link.port == port->second &&
                (link.to == ports_[to] || network_.devices[link.to].is_switch))
                return i;
        }
        throw no_route(from, to,
                       name + (looping ? " is in a loop" : " has no way on") + " for LID " +
                           std::to_string(lid),
                       table->second.source);
    }

    // Stops where it meets a route that is known to arrive.
    void trace(int from, int to) {
        std::vector<int> passed;
        for (int device = network_.devices[ports_[from]].links[0].to; device != ports_[to];) {
            if (!network_.devices[device].is_switch)
                throw no_route(from, to, "it is on no switch", printable(network_.source));
            const std::size_t entry = numbers_[device] * ports_.size() + to;
            const bool looping = contains(passed, device);
            if (routes_.next[entry] >= 0 && !looping)
                return;
            passed.push_back(device);
            const int index = tables_.empty() ? shortest_link(device, from, to)
                                              : tabled_link(device, from, to, looping);
            const int link = link_number(device, index);
            routes_.next[entry] = link;
            device = network_.devices[device].links[index].to;
        }
    }

    const Network &network_;
    const std::vector<std::string> &hosts_;
    const std::string &tables_path_;
    std::vector<int> ports_; // by node, its device
    std::map<std::string, ForwardingTable> tables_;
    std::vector<int> numbers_; // by device
    std::map<std::pair<int, int>, int> links_;
    std::vector<int> distances_; // by device, to the destination in hand
    Routes routes_;
};

} // namespace

Routes Routes::of(const Network &network, const std::vector<std::string> &hosts,
                  const std::string &tables_path) {
    Routes routes = Router(network, hosts, tables_path).run();
    routes.are_assumed = tables_path.empty();
    return routes;
}

} // namespace radixrank
