"""Simulated files, laid out as instruments, agencies and programs lay out theirs.

Each is (text, the name of a column, that column's numbers).
"""

X = [4.21, 5.13, 4.87, 5.55, 4.92, 6.04, 3.78, 5.31]


def rows(template, values=X, start=1):
    """A line for each value x, with its number n, a letter a, and other numbers y and k."""
    return "".join(
        template.format(n=n, a=chr(64 + n), x=x, y=round(30 - x * 3.1, 1), k=n * 37 % 23) + "\n"
        for n, x in enumerate(values, start)
    )


def plate(gap=",", corner="", label="{}", values=X):
    names = gap.join([corner, *(label.format(n) for n in range(1, 13))])
    return f"{names}\n" + rows(gap.join(["{a}", "{x}", *["{y}", "0.{k}1"] * 5, "{y}"]), values)


OTHER = [round(x + 10, 2) for x in X]
HALVED = [2**power for power in range(16, -1, -1)]

EXPORTS = {
    "sections in brackets": (
        "* Instrument = simulated\n\n[Signal]\nWell\tPosition\tch1\tch2\n"
        + rows("{n}\tA{n}\t{x}\t{y}")
        + "[Curves]\nWell\tTarget\tRn\n"
        + rows("{n}\tGENE\t{y}"),
        "ch1",
        X,
    ),
    "a sample sheet": (
        "[Header],,,\nVersion,4,,\nDate,2024-03-01,,\nWorkflow,Generate,,\n,,,\n[Reads],,,\n151,,,\n"
        "151,,,\n,,,\n[Data],,,\nSample_ID,Well,Index,Conc\n" + rows("S{n},A{n},ACGT{a},{x}"),
        "Conc",
        X,
    ),
    "a plate under two small tables": (
        "\nRun details\nPlate,Repeat,Gain,Height,\n1,1,20.5,7,\n\nBlank\nPlate,Label,Signal,\n"
        "1,A405,1200,\n\nReadings\n" + plate(label="{:02}"),
        "01",
        X,
    ),
    "a plate between settings": (
        "Application: reader\nDate:,2024-03-01\nMode,,,,Absorbance\nWavelength,,,,600,nm\n"
        "Flashes,,,,25\n\nStart Time:,2024-03-01 10:00:00\n\n,Temperature: 25.1 °C\n"
        + plate(corner="<>")
        + "\n\nEnd Time:,2024-03-01 10:01:00\n",
        "1",
        X,
    ),
    "two titled plates": (
        "Plate 1\n" + plate("\t") + "\nPlate 2\n" + plate("\t", values=OTHER),
        "1",
        X,
    ),
    "a plate with its wavelength beside it": (
        "Software Version\t3.1\nPlate Number\tPlate 1\n\nResults\n"
        + plate("\t").replace("\n", "\t450\n").replace("12\t450", "12\t", 1),
        "1",
        X,
    ),
    "a pair of rows about the station": (
        "Provider,Station,Town,Latitude,Elevation,Units\nACME,5512,-,47.25,830,c\n"
        "Year,Month,Day,Temp,,\n" + rows("2020,1,{n},{x},,"),
        "Temp",
        X,
    ),
    "a pair of rows of words about the station": (
        "Provider,Station,Town,Country,Units\nACME,North,Ayr,UK,metric\nYear,Day,Temp\n"
        + rows("2020,{n},{x}"),
        "Temp",
        X,
    ),
    "summaries above each repeat of the header": (
        "Sonde export\n\n"
        + "".join(
            ",,MEAN VALUE:,7.3,14.1\n,,STANDARD DEVIATION:,0.1,0.3\n\nDate,Time,Site,pH,Temp\n"
            + rows("2022-05-0{n},10:00:00,Pond,{x},{y}", part)
            + "\n"
            for part in (X[:3], X[3:6], X[6:])
        ),
        "pH",
        X,
    ),
    "a block that a wider one carries on": (
        ",,SERIAL:,16A1\nDate,Site,pH,Temp\n"
        + rows("2022-05-0{n},Pond,{x},{y}")
        + "\n,,MEAN VALUE:,7.1,7.1,7.1\n\n,,SERIAL:,16A1,16A1\nDate,Site,Depth,Oxy,pH,Temp\n"
        + rows("2022-06-{n:02},Pond,1.{k},{k},{y},{y}", X + X[:4]),
        "pH",
        X,
    ),
    "a report that gives the same rows again with more columns": (
        "# Period: May\n\nTown,Visits\n"
        + rows("Town {a},{k}", X[:7])
        + "\n# Period: May\nTown,Visits,Rate,Pages\n"
        + rows("Town {a},{k},{x},{y}"),
        "Rate",
        X,
    ),
    "pivot tables of different measures under the same names": (
        "Mean income,Column Labels,\nRow Labels,No,Yes\n"
        + rows("Band {a},{y},{y}", X[:3])
        + ",,\n,,\nMean rating,Column Labels,\nRow Labels,No,Yes\n"
        + rows("Area {a},{y},{x}"),
        "Yes",
        X,
    ),
    "pages under two rows of header": (
        "".join(
            ",Before,,After,\nid,mass,len,mass2,len2\n" + rows("S{k},{x},{y},{y},{k}", part) + "\n"
            for part in (X[:4], X[4:])
        ),
        "mass",
        X,
    ),
    **{
        f"far more settings than rows, parted by {name}": (
            "Logger file\n"
            + "".join(f"  Channel {n} range   ={n * 25}.0 cm\n" for n in range(60))
            + f"\nTime{gap}Depth{gap}Temp\n"
            + rows(gap.join(["2021-03-01 0{n}:00:00", "{x}", "{y}"]))
            + "END OF FILE\n",
            "Depth",
            X,
        )
        for name, gap in (("commas", ","), ("semicolons", ";"), ("tabs", "\t"))
    },
    "the whole country above its regions": (
        "Region,Code,Area,Births\nRuritania,0,39.81,90\n" + rows("Region {a},{n},{x},{k}"),
        "Area",
        X,
    ),
    "the whole world below its parts, beside a rate": (
        "Region,Area,Births,Rate\n" + rows("Region {a},{x},{k},{y}") + "World,39.81,90,14.2\n",
        "Area",
        X,
    ),
    "a series of dilutions, whose first is nearly the sum of the others": (
        "Standard,Dose\n" + rows("Tube {a},{x}", HALVED),
        "Dose",
        HALVED,
    ),
    "a logger's four rows of header": (
        '"TOA5","Site","CR1000","1","os","prog","1","Hourly"\n"TIMESTAMP","RECORD","SoilT"\n'
        '"TS","RN","Deg C"\n"","","Avg"\n' + rows('"2021-03-01 0{n}:00:00",{n},{x}'),
        "SoilT",
        X,
    ),
    "two logger files joined": (
        "".join(
            '"TOA5","Site","CR1000","1","os"\n"TIMESTAMP","RECORD","SoilT"\n"TS","RN","Deg C"\n'
            '"","","Avg"\n' + rows('"2021-03-01 0{n}:00:00",{n},{x}', part)
            for part in (X[:4], X[4:])
        ),
        "SoilT",
        X,
    ),
    "a logger with events beside its readings": (
        '"Plot Title: 1077"\n"#","Date Time, GMT","Temp, °C","Attached","Stopped"\n'
        + rows("{n},03/1{n}/21 01:00:00 PM,{x},,")
        + "9,03/19/21 02:00:00 PM,,Logged,\n10,03/19/21 02:00:05 PM,,,Logged\n",
        "Temp, °C",
        X,
    ),
    "a line of field formats": (
        "# gauge\n#\nagency\tsite\tfirst_yr\tflow\n5s\t15s\t6n\t12s\n"
        + rows("XX\t00990{n}\t19{n}0\t{x}"),
        "flow",
        X,
    ),
    "two commented rows of header": (
        "#YY  MM DD WSPD  GST\n#yr  mo dy m/s   m/s\n" + rows("2020 01 0{n} {x}  {y}"),
        "WSPD",
        X,
    ),
    "a header between markers": (
        "-BEGIN HEADER-\nDaily data\nDates (month/day/year): 01/01/2020 through 01/08/2020\n"
        "Location: Latitude  10.0   Longitude 20.0\nT2M     Temperature at 2 Meters (C)\n"
        "-END HEADER-\nYEAR,MO,DY,T2M\n" + rows("2020,1,{n},{x}"),
        "T2M",
        X,
    ),
    "a series under its properties": (
        '"Title","Output per hour"\n"CDID","ABCD"\n"Source dataset ID","QNA"\n"Unit","%"\n'
        '"Release date","22-12-2023"\n"Important notes",\n' + rows('"199{n}","{x}"'),
        "Output per hour",
        X,
    ),
    "a station's aligned record": (
        "Ayr\nLocation: 450900E 207200N, Lat 51.761 Lon -1.262, 63 metres amsl\n"
        "Missing data is marked by ---.\n   yyyy  mm   tmax    rain\n              degC      mm\n"
        + rows("   1853   {n}   {x}    {y}", X[:6])
        + rows("   1853   {n}   {x}    {y}  Provisional", X[6:], 7),
        "tmax",
        X,
    ),
    "pages of aligned text": (
        "".join(
            f"Annual report      Page {page}\n\nYear    Jan    Feb\n"
            + rows("188{n}   {x}   {y}", part)
            + "\n"
            for page, part in ((1, X[:4]), (2, X[4:]))
        ),
        "Jan",
        X,
    ),
    "two aligned tables": (
        "Standards\nLevel   Conc\n1       0.5\n2       1.0\n\nSamples\n"
        "Name       Area     Height   Width\n" + rows("Vial {a}     {x}     {y}     0.{k:02}"),
        "Area",
        X,
    ),
    "one indented row": (
        rows("10001 120{n}  2.514    {x}", X[:2])
        + " " * 200
        + rows("10001 120{n}  2.514    {x}", X[2:], 3),
        "Column 4",
        X,
    ),
    "a spectrum between settings": (
        "TITLE,blank\nDATA TYPE,SPECTRUM\nXUNITS,NANOMETERS\nFIRSTX,401\nLASTX,408\nNPOINTS,8\n"
        "XYDATA\n"
        + rows("40{n},{x}")
        + "\n[Comments]\nSample name,blank\nBandwidth,2 nm\nScans,3\n",
        "Column 2",
        X,
    ),
    "a report with a table of peaks": (
        "[Header]\nApplication Name\tLab\nVersion\t5.9\n\n[Peak Table]\n# of Peaks\t8\n"
        "Peak#\tR.Time\tArea\tName\n" + rows("{n}\t{x}\t{k}00\t") + "\n[Compounds]\n# of IDs\t0\n",
        "R.Time",
        X,
    ),
    "results above raw data": (
        'Results Table 1\n,Label,Peak load\n,,(N)\n"1","S1","41.2"\n\n'
        "Time,Extension,Load\n(s),(mm),(N)\n" + rows('"0.{n}","{y}","{x}"'),
        "Load",
        X,
    ),
    "measurements with their statistics": (
        " ,Label,Area,Mean\n" + rows("{n},,{x},{y}") + "9,Mean,4.976,14.6\n10,SD,0.720,2.2\n"
        "11,Min,3.78,11.3\n12,Max,6.04,18.3\n",
        "Area",
        X,
    ),
    "gates with their mean and SD": (
        ",Cells | Freq. of Parent,Live | Count,\n"
        + rows("{a}1.fcs,{x} %,{k}0,")
        + "Mean,4.98 %,120,\nSD,0.72 %,60,\n",
        "Cells | Freq. of Parent",
        X,
    ),
    "subtotals": (
        "Region,Town,Area\n"
        + rows("North,{a},{x}", X[:4])
        + "North Total,,19.76\n"
        + rows("South,{a},{x}", X[4:], 5)
        + "South Total,,20.05\nGrand Total,,39.81\n",
        "Area",
        X,
    ),
    "a total above its parts": ("Town,Area\nTotal,39.81\n" + rows("{a},{x}"), "Area", X),
    "monthly and then yearly factors": (
        "This file was made from the 2023 database.\n\n,Mkt,SMB\n"
        + rows("19260{n},  {x},  {y}")
        + "\n Annual Factors: January-December \n,Mkt,SMB\n"
        + rows("  192{n},  {y},  {x}", X[:3])
        + "\nCopyright 2023\n",
        "Mkt",
        X,
    ),
    "an agency's table with its footnotes": (
        '"Labour force, annual 1 2"\n"Frequency: Annual"\n"Table: 14-10-0023-01"\n\n'
        '"Geography","Canada",""\n"Industry","2021","2022"\n,"Persons",""\n'
        + rows('"Industry {a} 4","{x}","{y}"')
        + '\nSymbol legend:\nx,suppressed\n\nFootnotes:\n1,"Rounded to the nearest ten."\n'
        '2,"Excludes the three territories."\n\n"How to cite: Table 14-10-0023-01"\n',
        "2021",
        X,
    ),
    "a series under its description": (
        "Series Id:,LNS140\nSeries title:,Rate\nYears:,2011 to 2018\n\nYear,Jan,Feb\n"
        + rows("201{n},{x},{y}"),
        "Jan",
        X,
    ),
    "headings within the rows": (
        "Table 2,,\nArea,2019,2020\nNorth,,\n"
        + rows("{a},{x},{y}", X[:4])
        + ",,\nSouth,,\n"
        + rows("{a},{x},{y}", X[4:], 5),
        "2019",
        X,
    ),
    "a list of variables above the data": (
        "Variable,Meaning,Unit\nsite,Where,none\nmass,Dry mass,gram\nlen,Length,mm\n\n"
        "site,mass,len\n" + rows("{a},{x},{y}"),
        "mass",
        X,
    ),
    "a matrix under its annotations": (
        '!Series_title\t"A study"\n!Series_id\t"GSE1"\n\n!Sample_title\t"liver"\t"lung"\n'
        '!Sample_channels\t"1"\t"1"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n'
        + rows('"100{n}_at"\t{x}\t{y}')
        + "!series_matrix_table_end\n",
        "GSM1",
        X,
    ),
    "two levels of names from pandas": (
        ",mass,mass,len\n,mean,std,mean\nsite,,,\n" + rows("{a},{x},{y},{k}"),
        "mass mean",
        X,
    ),
    "R's row names, unquoted": ("age,weight\n" + rows("{n},4{n},{x}"), "weight", X),
    "R's printed table": ("    mass  len\n" + rows("{n}   {x} {y}"), "mass", X),
    "a database's printed table": (
        " id | mass \n----+------\n" + rows("  {n} | {x}") + "(8 rows)\n",
        "mass",
        X,
    ),
    "markers with axes and units": (
        "Trajectories\n100\n,,Toe,,,Heel,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm\n"
        + rows("{n},0,{x},{y},{k},{y},{k},{y}"),
        "Toe X",
        X,
    ),
    "remarks among the readings": (
        "Obs\tHHMMSS\tPhoto\tCond\n"
        + rows("{n}\t10:0{n}:00\t{x}\t{y}", X[:3])
        + '"10:03:30 Lamp: ParIn -> 1500 uml"\n'
        + rows("{n}\t10:0{n}:00\t{x}\t{y}", X[3:], 4),
        "Photo",
        X,
    ),
    "settings above bare numbers": (
        "Rate,100\nGain,2\nChannels,3\n" + rows("0.{n},{x},{y}"),
        "Column 2",
        X,
    ),
    "a table that starts in the second column": (
        ",,,\n,Trial 4,,\n,,,\n,site,mass,len\n"
        + rows(",{a},{x},{y}")
        + ",,,\n,Checked by Kim,,\n",
        "mass",
        X,
    ),
    "lines of all lengths above bare numbers": (
        "LOCATION,Ayr,-,UK,55.4,-4.6,0,12\nHOLIDAYS,No,0\nDATA PERIODS,1,1,Data,Sunday,1,12\n"
        + rows("1995,{n},{x},{y},{k}"),
        "Column 3",
        X,
    ),
    "columns lined up with tabs and spaces": (
        "STATE\tN   \tINCOME\tRATE  SIZE\n"
        + rows("Town_{a}     {k}\t{y}\t\t{x}   {n}00", X[:4])
        + rows("Town_{a}\t{k}\t{y}    {x}   {n}00", X[4:]),
        "RATE",
        X,
    ),
    "groups above two columns": ("Details,Values\nname,mass\n" + rows("{a},{x}"), "mass", X),
    "settings right above two columns": (
        "Instrument,XR-200\nSerial number,44812\nGain,2\nMode,fast\ntv,grades\n"
        + rows("{k},{x}") * 3,
        "grades",
        X * 3,
    ),
    "a header that comes again, under settings": (
        "Gain,2\nMode,fast\n" + "".join("n,k,w\n" + rows("{n},{k},{x}", v) for v in (X[:4], X[4:])),
        "w",
        X,
    ),
    "whole numbers under a numbered title": (
        "Table 3.1\n\nu,v\n" + rows("1{n}8,{k}"),
        "v",
        [n * 37 % 23 for n in range(1, 9)],
    ),
    "dates as names": (
        "Province,Country,Lat,1/22/20,1/23/20\n" + rows(",{a},{y},{x},{k}"),
        "1/22/20",
        X,
    ),
    "distances as names": ("runner,100m,400m\n" + rows("{a},{x},{y}"), "100m", X),
    "ordinals": (
        "pupil,passed,score,grade\nAl,no,,1st\n" + rows("Pupil {a},yes,{x},{n}th", start=4),
        "score",
        X,
    ),
    "last rows with labels like notes": (
        "site,nitrate\n" + rows("Well {n},{x}", X[:5]) + rows("Source {n}: spring,{x}", X[5:]),
        "nitrate",
        X,
    ),
    "ditto marks": ("site,ph\nNorth,4.21\n" + rows('",{x}', X[1:]), "ph", X),
    "two ditto marks in a row": ("site,bed,ph\nNorth,A,4.21\n" + rows('",",{x}', X[1:]), "ph", X),
    "long quoted text": ("text,score\n" + rows('"' + "we fished, " * 400 + '",{x}'), "score", X),
    "mean, SD and SEM": ("id,w\n" + rows("{a},{x}") + "Mean,4.98\nSD,0.720\nSEM,0.255\n", "w", X),
    "unlabelled mean and SD": ("id,w\n" + rows("{a},{x}") + "\n,4.976\n,0.720\n", "w", X),
    "mean and SD under one column": ("w\n" + rows("{x}") + "\n4.97625\n0.720\n", "w", X),
    "summaries in another language": (
        "id;w\n" + rows("{a};{x}").replace(".", ",") + "Moyenne;4,98\nÉcart-type;0,72\n",
        "w",
        X,
    ),
    "a mean and SD under each group": (
        "group,rat,w\n"
        + rows("A,{n},{x}", X[:4])
        + ",Mean,4.94\n,SD,0.56\n"
        + rows("B,{n},{x}", X[4:])
        + ",Mean,5.01\n,SD,0.94\n",
        "w",
        X,
    ),
    "a mean and a test at the foot": (
        "rat,w,h\n" + rows("{n},{x},{y}") + "Mean ± SD,4.98 ± 0.72,\np value,0.003,\n",
        "w",
        X,
    ),
    "a mean under its label": ("w\n" + rows("{x}") + "Mean\n4.97625\n", "w", X),
    "names behind a # and above a gap": ("# STN,DAY,TG\n\n" + rows("260,{n},{x}"), "TG", X),
    "prose with a double space above aligned columns": (
        "Missing data (more than 2 days in a month) is marked by  ---.\n"
        "   yyyy  mm   tmax   rain\n              degC     mm\n"
        + rows("   2020   {n}   {x}   {y}"),
        "tmax",
        X,
    ),
    "a class average": ("id,w\n" + rows("{a},{x}") + "Class average,4.98\n", "w", X),
    "a mean as a formula gives it": ("w\n" + rows("{x}") + "4.97625\n", "w", X),
    "a keyed row above the names": (
        "Signals=\tIN 0\tIN 1\nTime\tCurrent\tVoltage\n" + rows("0.{n}\t{x}\t{y}"),
        "Current",
        X,
    ),
    "a last label like a statistic, above another table": (
        "name,w\n" + rows("{a},{x}", X[:7]) + "Max,5.31\n\nsite,p,q\nx,9,1\ny,8,2\n",
        "w",
        X,
    ),
    "a gradebook": (
        "Student,ID,Quiz\n    Points Possible,,10.00\n" + rows('"{a}, Jo",10{n},{x}'),
        "Quiz",
        X,
    ),
    "properties between the names and a dated series": (
        "Label;Output;Codes\nKey;010767832;\nUpdated;04/04/2025 08:45;\nPeriod;;\n"
        + rows("2024-{n:02};{x};A"),
        "Output",
        X,
    ),
    "places above a dated series": (
        "Rain in mm\n\nLatitude,46.1,45.9\nLongitude,-74.0,-74.4\n\n"
        + rows("2{n}/01/2000,{x},{y}"),
        "Column 2",
        X,
    ),
    "readings from before a logger's clock was set": (
        "time,temp\n" + rows("{n} s after start,{x}", X[:2]) + rows("2020-01-1{n},{x}", X[2:]),
        "temp",
        X,
    ),
    "names between spaces above data between tabs": (
        "week    cases state\n" + rows("19900{n}\t{x}\t0"),
        "cases",
        X,
    ),
    "doses as names beside a column of times": (
        "Time,0,10,50\n" + rows("{n}0,{x},{y},{k}"),
        "0",
        X,
    ),
    "wavelengths as names, with no labels": (
        "400,410,425,450,480,520\n" + rows("{x},{y},0.{k}1,{y},{x},{k}"),
        "400",
        X,
    ),
    "a setting with a unit above the names": (
        "Site,North\nLatitude,47.25\nElevation,830,m\n\nplot,mass,len\n" + rows("{n},{x},{y}"),
        "mass",
        X,
    ),
    "settings right above labels and one column": (
        "Instrument,XR-200\nSerial number,44812\nMode,fast\nsex,span\n" + rows("male,{x}"),
        "span",
        X,
    ),
    "prose between other words and the names": (
        "Deflator,Germany\n<1972 Q2>\nDp,R\n" + rows("{x},{y}"),
        "Dp",
        X,
    ),
    "a mean, and statistics that are not checked": (
        "id,w\n" + rows("{n},{x}") + "Mean,4.98\nCoefficient of variation,14.47\n",
        "w",
        X,
    ),
    "summaries under a title": (
        "id,w\n" + rows("{a},{x}") + ",\nSummary,\nn,8\nMean,4.98\nCV %,14.4\n",
        "w",
        X,
    ),
}
