<?xml version='1.0' encoding='UTF-8'?>
<!DOCTYPE coverage SYSTEM 'http://cobertura.sourceforge.net/xml/coverage-04.dtd'>
<coverage line-rate="0.625" function-rate="0.6" branch-rate="0.0" lines-covered="5" lines-valid="8" functions-covered="3" functions-valid="5" branches-covered="0" branches-valid="0" complexity="0.0" timestamp="1798912031" version="gcovr 5.2">
  <sources>
    <source>.</source>
  </sources>
  <packages>
    <package name="" line-rate="0.625" function-rate="0.6" branch-rate="0.0" complexity="0.0">
      <classes>
        <class name="calc_c" filename="calc.c" line-rate="0.625" branch-rate="0.0" complexity="0.0">
          <methods/>
          <lines>
            <line number="1" hits="1" branch="false"/>
            <line number="2" hits="1" branch="false"/>
            <line number="5" hits="0" branch="false"/>
            <line number="6" hits="0" branch="false"/>
            <line number="9" hits="1" branch="false"/>
            <line number="10" hits="0" branch="false"/>
            <line number="12" hits="1" branch="false"/>
            <line number="13" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
