<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0xf" complete_cpuset="0xf" allowed_cpuset="0xf" nodeset="0x1" complete_nodeset="0x1" allowed_nodeset="0x1">
    <object type="NUMANode" os_index="0" cpuset="0xf" complete_cpuset="0xf" nodeset="0x1" complete_nodeset="0x1"/>
    <object type="Package" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1">
      <object type="PU" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PCIDev" pci_busid="0000:01:00.0" pci_type="0300 [1a03:2000] [0000:0000] 00"/>
      <object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00"/>
      <object type="PCIDev" pci_busid="0000:82:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00"/>
    </object>
    <object type="Package" os_index="1" cpuset="0xc" complete_cpuset="0xc" nodeset="0x1" complete_nodeset="0x1">
      <object type="PU" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="3" cpuset="0x8" complete_cpuset="0x8" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00"/>
      <object type="PCIDev" pci_busid="0000:04:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00"/>
    </object>
  </object>
</topology>
