<?xml version="1.0" encoding="UTF-8"?>
<!-- HiSilicon's PCIe Tune and Trace device, as Linux's Documentation/trace/hisi-ptt.rst draws it: TLP
     headers in entries of 4 or 8 little-endian words. That page does not say what an entry's time
     counts, so it is shown as entry_time, and the events have no time. Nothing marks a 4-word entry, so
     headers are held to PCIe's rules: a malformed TLP counts as damage. -->
<description name="hisi-ptt" event="pcie" chip="Kunpeng 930" frames="false">
  <framing kind="packed" align="16" realign="true"/>
  <idle bytes="00000000 00000000 00000000 00000000"/>

  <!-- Fmt and Type together. -->
  <enum name="tlp">
    <value number="0x00, 0x20" name="MRd"/>
    <value number="0x01, 0x21" name="MRdLk"/>
    <value number="0x40, 0x60" name="MWr"/>
    <value number="0x02" name="IORd"/>
    <value number="0x42" name="IOWr"/>
    <value number="0x04" name="CfgRd0"/>
    <value number="0x44" name="CfgWr0"/>
    <value number="0x05" name="CfgRd1"/>
    <value number="0x45" name="CfgWr1"/>
    <value number="0x30..0x37" name="Msg"/>
    <value number="0x70..0x77" name="MsgD"/>
    <value number="0x0A" name="Cpl"/>
    <value number="0x4A" name="CplD"/>
    <value number="0x0B" name="CplLk"/>
    <value number="0x4B" name="CplDLk"/>
    <value number="0x4C, 0x6C" name="FetchAdd"/>
    <value number="0x4D, 0x6D" name="Swap"/>
    <value number="0x4E, 0x6E" name="CAS"/>
    <value number="0x5B, 0x7B" name="DMWr"/>
  </enum>

  <enum name="status">
    <value number="0" name="SC"/>
    <value number="1" name="UR"/>
    <value number="2" name="CRS"/>
    <value number="4" name="CA"/>
  </enum>

  <header code="marker">
    <word width="32">
      <field name="first_word" bits="31:0" show="no"/>
      <field name="marker" bits="31:11" show="no"/>
    </word>
  </header>

  <message name="8dw" code="0x1FFFFF">
    <field name="prefix_word" width="32" show="no"/>
    <word width="32">
      <field name="tlp" label="TLP" bits="31:24" enum="tlp" show="name"/>
      <field name="fmt" bits="31:29"/>
      <field name="tlp_type" label="TLP Type" bits="28:24"/>
      <field name="t9" bits="23" show="no"/>
      <field name="traffic_class" bits="22:20"/>
      <field name="t8" bits="19" show="no"/>
      <field name="th" label="TH" bits="16" show="bool"/>
      <field name="poisoned" bits="14" show="bool"/>
      <field name="length" bits="9:0"/>
    </word>
    <use group="rest-of-header"/>
    <if field="prefix_word" is-not="0"><set name="prefix" value="prefix_word" show="hex"/></if>
    <skip width="32" is="0"/>
    <field name="entry_time" width="32"/>
    <set name="follows_8dw" value="1" show="no"/>
  </message>

  <message name="4dw">
    <!-- A trace has entries of one size. -->
    <set name="follows_8dw" value="0" delta="add" show="no"/>
    <require field="follows_8dw" is="0"/>
    <set name="follows_8dw" value="0"/>
    <set name="tlp" label="TLP" value="first_word[31:25]" enum="tlp" show="name"/>
    <set name="fmt" value="first_word[31:30]"/>
    <set name="tlp_type" label="TLP Type" value="first_word[29:25]"/>
    <set name="t9" value="first_word[24]" show="no"/>
    <set name="t8" value="first_word[23]" show="no"/>
    <set name="th" label="TH" value="first_word[22]" show="bool"/>
    <set name="so" label="SO" value="first_word[21]" show="bool"/>
    <set name="length" value="first_word[20:11]"/>
    <use group="rest-of-header"/>
    <set name="entry_time" value="first_word[10:0]"/>
  </message>

  <!-- Words 1 to 3 of the TLP header. A Length of 0 stands for 1,024 words. -->
  <group name="rest-of-header">
    <set name="words" value="length - 1" show="no"/>
    <set name="words" value="words[9:0] + 1"/>
    <switch field="tlp">
      <case is="0x00, 0x01, 0x02, 0x20, 0x21, 0x40, 0x42, 0x4C..0x4E, 0x5B, 0x60, 0x6C..0x6E, 0x7B">
        <if field="tlp" is="IORd, IOWr"><require field="words" is="1"/></if>
        <use group="request"/>
        <use group="address"/>
      </case>
      <case is="CfgRd0, CfgWr0, CfgRd1, CfgWr1">
        <use group="request"/>
        <word width="32">
          <field name="completer" bits="31:16" show="id"/>
          <field name="register_word" bits="11:2" show="no"/>
        </word>
        <require field="words" is="1"/>
        <set name="register" value="register_word * 4" show="id"/>
        <skip width="32"/>
      </case>
      <case is="Cpl, CplD, CplLk, CplDLk"><use group="completion"/></case>
      <case is="Msg, MsgD">
        <set name="kind" value="other"/>
        <word width="32">
          <field name="master" bits="31:16"/>
          <field name="message_code" bits="7:0" show="id" is="0..0x7F"/>
        </word>
        <!-- Only a vendor's message has more than a few words of data. -->
        <if field="tlp" is="Msg"><require field="length" is="0"/></if>
        <if field="message_code" is-not="0x7E, 0x7F"><require field="length" is="0..4"/></if>
        <field name="word2" width="32" show="hex"/>
        <field name="word3" width="32" show="hex"/>
      </case>
    </switch>
  </group>

  <group name="request">
    <word width="32">
      <field name="master" bits="31:16"/>
      <field name="tag" bits="15:8"/>
      <field name="last_be" label="Last BE" bits="7:4" show="id"/>
      <field name="first_be" label="First BE" bits="3:0" show="id"/>
    </word>
    <set name="write" value="fmt[1]"/>
    <if field="tlp" is-not="0x40, 0x60">
      <set name="kind" value="request"/>
      <set name="tag" value="t9 * 512 + t8 * 256 + tag"/>
    </if>
    <!-- With TH, a read has a steering tag in place of its byte enables; an atomic has none. -->
    <set name="hinted" value="th * 256 + tlp" show="no"/>
    <if field="hinted" is="0x100, 0x120, 0x4C..0x4E, 0x6C..0x6E, 0x14C..0x14E, 0x16C..0x16E">
      <set name="size" value="words * 4"/>
    </if>
    <else>
      <if field="words" is="1">
        <require field="last_be" is="0"/>
        <set name="size" value="ones(first_be)"/>
      </if>
      <else>
        <require field="first_be" is="1..15"/>
        <require field="last_be" is="1..15"/>
        <set name="size" value="words * 4 - 8 + ones(first_be) + ones(last_be)"/>
      </else>
    </else>
  </group>

  <!-- The header's own address, which is a word's; first_be says where in it the access starts. -->
  <group name="address">
    <if field="fmt" is="1, 3">
      <field name="high" width="32" show="no"/>
      <field name="low" width="32" show="no"/>
      <set name="address" value="high * 0x1_0000_0000 + low[31:2] * 4"/>
    </if>
    <else>
      <field name="low" width="32"/>
      <set name="address" value="low[31:2] * 4"/>
      <skip width="32"/>
    </else>
    <set name="hint" value="low[1:0]" show="no"/>
    <if field="th" is="0"><require field="hint" is="0"/></if>
    <!-- No request crosses 4 KiB. A CAS carries two operands for one place. -->
    <set name="end_word" value="low[11:2] + words" show="no"/>
    <if field="tlp" is-not="CAS"><require field="end_word" is="1..1024"/></if>
  </group>

  <group name="completion">
    <set name="kind" value="response"/>
    <word width="32">
      <field name="completer" bits="31:16"/>
      <field name="status" bits="15:13" enum="status" show="name" is="SC, UR, CRS, CA"/>
      <field name="byte_count" bits="11:0"/>
    </word>
    <word width="32">
      <field name="master" bits="31:16"/>
      <field name="tag" bits="15:8"/>
      <field name="lower_address" bits="6:0" show="id"/>
    </word>
    <skip width="32"/>
    <set name="tag" value="t9 * 512 + t8 * 256 + tag"/>
    <switch field="status">
      <case is="SC"/>
      <case is="CRS"><set name="outcome" value="retry"/></case>
      <default><set name="outcome" value="error"/></default>
    </switch>
    <!-- More follows where the bytes still due exceed this one's, which makes the sum negative. -->
    <if field="fmt" is="2">
      <set name="due" value="byte_count - 1" show="no"/>
      <set name="spare" value="words * 4 - lower_address[1:0] - due[11:0] - 1" show="no"/>
      <set name="more" value="spare[63]"/>
      <if field="more" is="1"><set name="size" value="words * 4 - lower_address[1:0]"/></if>
      <else><set name="size" value="due[11:0] + 1"/></else>
    </if>
  </group>
</description>
