<?xml version="1.0" encoding="UTF-8"?>
<coverage generated="1798912312101" clover="3.2.0">
  <project timestamp="1798912312101" name="All files">
    <metrics statements="10" coveredstatements="5" conditionals="0" coveredconditionals="0" methods="8" coveredmethods="3" elements="18" coveredelements="8" complexity="0" loc="10" ncloc="10" packages="1" files="2" classes="2"/>
    <file name="calc.js" path="/project/src/calc.js">
      <metrics statements="8" coveredstatements="5" conditionals="0" coveredconditionals="0" methods="7" coveredmethods="3"/>
      <line num="2" count="1" type="stmt"/>
      <line num="6" count="0" type="stmt"/>
      <line num="9" count="1" type="stmt"/>
      <line num="10" count="1" type="stmt"/>
      <line num="14" count="1" type="stmt"/>
      <line num="20" count="0" type="stmt"/>
      <line num="21" count="0" type="stmt"/>
      <line num="26" count="1" type="stmt"/>
    </file>
    <file name="idle.js" path="/project/src/idle.js">
      <metrics statements="2" coveredstatements="0" conditionals="0" coveredconditionals="0" methods="1" coveredmethods="0"/>
      <line num="2" count="0" type="stmt"/>
      <line num="5" count="0" type="stmt"/>
    </file>
  </project>
</coverage>
