<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0xff" complete_cpuset="0xff" nodeset="0x1" complete_nodeset="0x1" allowed_cpuset="0xff" allowed_nodeset="0x1">
    <object type="NUMANode" os_index="0" cpuset="0xff" complete_cpuset="0xff" nodeset="0x1" complete_nodeset="0x1"/>
    <object type="Package" os_index="0" cpuset="0x0f" complete_cpuset="0x0f" nodeset="0x1" complete_nodeset="0x1">
      <object type="PU" os_index="0" cpuset="0x01" complete_cpuset="0x01" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="1" cpuset="0x02" complete_cpuset="0x02" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="2" cpuset="0x04" complete_cpuset="0x04" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="3" cpuset="0x08" complete_cpuset="0x08" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PCIDev" pci_busid="0000:00:00.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:00:01.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:00:02.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:00:03.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
    </object>
    <object type="Package" os_index="1" cpuset="0xf0" complete_cpuset="0xf0" nodeset="0x1" complete_nodeset="0x1">
      <object type="PU" os_index="4" cpuset="0x10" complete_cpuset="0x10" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="5" cpuset="0x20" complete_cpuset="0x20" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="6" cpuset="0x40" complete_cpuset="0x40" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PU" os_index="7" cpuset="0x80" complete_cpuset="0x80" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="PCIDev" pci_busid="0000:80:00.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:80:01.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:80:02.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
      <object type="PCIDev" pci_busid="0000:80:03.0" pci_type="0302 [10de:2330] [10de:0000] a1"/>
    </object>
  </object>
</topology>
