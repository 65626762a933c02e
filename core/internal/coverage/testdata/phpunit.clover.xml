<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798912003">
  <project timestamp="1798912003">
    <file name="/project/src/calc.php">
      <class name="Cart" namespace="global">
        <metrics complexity="2" methods="2" coveredmethods="1" conditionals="0" coveredconditionals="0" statements="2" coveredstatements="1" elements="4" coveredelements="2"/>
      </class>
      <line num="3" type="stmt" count="1"/>
      <line num="7" type="stmt" count="0"/>
      <line num="11" type="method" name="total" visibility="public" complexity="1" crap="1" count="1"/>
      <line num="12" type="stmt" count="1"/>
      <line num="15" type="method" name="clear" visibility="public" complexity="1" crap="2" count="0"/>
      <line num="16" type="stmt" count="0"/>
      <metrics loc="19" ncloc="19" classes="1" methods="2" coveredmethods="1" conditionals="0" coveredconditionals="0" statements="4" coveredstatements="2" elements="6" coveredelements="3"/>
    </file>
    <metrics files="1" loc="19" ncloc="19" classes="1" methods="2" coveredmethods="1" conditionals="0" coveredconditionals="0" statements="4" coveredstatements="2" elements="6" coveredelements="3"/>
  </project>
</coverage>
